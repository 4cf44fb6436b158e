// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {CHOICE_DECLINE, CHOICE_REJECTED, ICommittee} from "./ICommittee.sol";
import {Status} from "./IRequests.sol";
import {Operators} from "./Operators.sol";
import {Polls} from "./Polls.sol";
import {Requests} from "./Requests.sol";
import {Sample, Tally} from "./Tally.sol";
import {VoteHash} from "./VoteHash.sol";

/// @title Counts operators' votes, and writes what a quorum agrees on to the consumer
contract Committee is Requests, EIP712 {
    constructor(
        address owner_,
        address[] memory operators,
        uint8 quorum,
        uint32 votingWindow_,
        uint32 cooldown_,
        uint32 governanceDelay_
    ) Operators(owner_, operators, quorum, governanceDelay_) Polls(votingWindow_, cooldown_) EIP712("VerifyMe", "1") {}

    /// @inheritdoc ICommittee
    function submit(SignedVotes[] calldata batches) external returns (uint256 counted) {
        for (uint256 i; i < batches.length; ++i) {
            counted += _submitBatch(batches[i]);
        }
    }

    /// @inheritdoc ICommittee
    function settle(Motion calldata motion, Endorsement[] calldata endorsements) external {
        Tally tally = Tally.wrap(0);
        Sample confidences = Sample.wrap(0);
        Sample modelCounts = Sample.wrap(0);
        uint256 quorum = 1;
        uint256 earliestDeadline = type(uint64).max;
        for (uint256 i; i < endorsements.length; ++i) {
            Endorsement calldata endorsement = endorsements[i];
            uint256 seat;
            (seat, quorum) = _countEndorsement(motion, endorsement);
            if (tally.choiceAt(seat) != 0) revert NotSettled(Skip.AlreadyVoted);
            tally = tally.add(seat, motion.choice);
            confidences = confidences.add(endorsement.confidence);
            modelCounts = modelCounts.add(endorsement.modelCount);
            if (endorsement.deadline < earliestDeadline) earliestDeadline = endorsement.deadline;
        }
        if (endorsements.length < quorum) revert NotSettled(Skip.NoQuorum);

        uint8 confidence = confidences.lowerMedian(endorsements.length);
        uint8 modelCount = modelCounts.lowerMedian(endorsements.length);
        uint256 openedAt = motion.poll == 0 ? _openedAtWithNoPoll(earliestDeadline) : _carryPoll(motion, tally);
        if (!_consumer.record(
                motion.queryHash,
                motion.round,
                motion.poll,
                motion.epoch,
                openedAt,
                motion.choice,
                confidence,
                modelCount
            )) revert NotSettled(Skip.WrongRound);
        if (motion.poll != 0) _closeOpener(motion.queryHash);
    }

    function _submitBatch(SignedVotes calldata batch) private returns (uint256 counted) {
        Vote[] calldata votes = batch.votes;
        bytes32 digest = _hashTypedDataV4(VoteHash.ofBatch(votes, batch.epoch, batch.deadline));
        // A bad or malleable signature gives the zero address, which has no seat.
        (address operator,,) = ECDSA.tryRecoverCalldata(digest, batch.signature);
        Member storage member = _members[operator];
        Skip batchSkip = _checkSigner(member, batch.epoch, batch.deadline);
        uint256 openedAt = _openedAtWithNoPoll(batch.deadline);

        for (uint256 i; i < votes.length; ++i) {
            Vote calldata vote = votes[i];
            Skip skip = batchSkip;
            if (skip == Skip.None) {
                skip = vote.poll == 0 ? _voteAlone(vote, member, openedAt) : _voteInPoll(vote, member);
            }
            if (skip != Skip.None) {
                emit VoteSkipped(vote.queryHash, operator, skip);
                continue;
            }
            ++counted;
            emit VoteCounted(
                vote.queryHash,
                operator,
                vote.round,
                vote.poll,
                batch.epoch,
                vote.choice,
                vote.confidence,
                vote.modelCount,
                vote.recordHash
            );
        }
    }

    function _voteAlone(Vote calldata vote, Member storage member, uint256 openedAt) private returns (Skip) {
        (uint32 ofEpoch, uint8 quorum) = (member.epoch, member.quorum);
        if (!_inRange(vote.choice, CHOICE_REJECTED, vote.confidence)) return Skip.BadValue;
        if (quorum != 1) return Skip.NoQuorum;
        bool written = _consumer.record(
            vote.queryHash, vote.round, 0, ofEpoch, openedAt, vote.choice, vote.confidence, vote.modelCount
        );
        return written ? Skip.None : Skip.WrongRound;
    }

    function _voteInPoll(Vote calldata vote, Member memory member) private returns (Skip) {
        if (!_inRange(vote.choice, CHOICE_DECLINE, vote.confidence)) return Skip.BadValue;
        if (!_consumer.isNextRound(vote.queryHash, vote.round)) return Skip.WrongRound;
        Poll storage poll = _claims[vote.queryHash].polls[vote.poll];
        if (_statusOf(poll) != Status.Open) return Skip.PollNotOpen;
        _dropStaleVotes(poll, member.epoch, vote.round);
        if (poll.tally.choiceAt(member.seat) != 0) return Skip.AlreadyVoted;

        Tally tally = poll.tally.add(member.seat, vote.choice);
        poll.tally = tally;
        bool carried = tally.count(vote.choice) >= member.quorum;
        if (carried && vote.choice != CHOICE_DECLINE) {
            _closePoll(vote.queryHash, vote.poll, Status.Settled);
            _recordPoll(poll, vote, member.quorum);
        } else {
            _mark(poll, member.seat, vote.confidence, vote.modelCount);
            if (!carried && !tally.isDeadlocked(member.size - poll.markCount, member.quorum)) return Skip.None;
            _closePoll(vote.queryHash, vote.poll, carried ? Status.Declined : Status.Deadlocked);
        }
        _closeOpener(vote.queryHash);
        return Skip.None;
    }

    /// @param last The vote that completed the quorum, which has no mark.
    function _recordPoll(Poll storage poll, Vote calldata last, uint256 quorum) private {
        (Sample confidences, Sample modelCounts) = _samplesOf(poll, last.choice);
        uint8 confidence = confidences.add(last.confidence).lowerMedian(quorum);
        uint8 modelCount = modelCounts.add(last.modelCount).lowerMedian(quorum);
        assert(
            _consumer.record(
                last.queryHash, last.round, last.poll, poll.epoch, poll.openedAt, last.choice, confidence, modelCount
            )
        );
    }

    function _countEndorsement(Motion calldata motion, Endorsement calldata endorsement)
        private
        returns (uint256 seat, uint256 quorum)
    {
        bytes32 digest = _hashTypedDataV4(VoteHash.ofEndorsement(motion, endorsement));
        (address operator,,) = ECDSA.tryRecover(digest, endorsement.r, endorsement.vs);
        Member storage member = _members[operator];
        (seat, quorum) = (member.seat, member.quorum);
        Skip skip = _checkSigner(member, motion.epoch, endorsement.deadline);
        if (skip != Skip.None) revert NotSettled(skip);
        if (!_inRange(motion.choice, CHOICE_REJECTED, endorsement.confidence)) revert NotSettled(Skip.BadValue);
        emit VoteCounted(
            motion.queryHash,
            operator,
            motion.round,
            motion.poll,
            motion.epoch,
            motion.choice,
            endorsement.confidence,
            endorsement.modelCount,
            endorsement.recordHash
        );
    }

    /// @dev Closes a poll that holds no votes with a whole quorum's tally.
    function _carryPoll(Motion calldata motion, Tally tally) private returns (uint256 openedAt) {
        Poll storage poll = _claims[motion.queryHash].polls[motion.poll];
        if (_statusOf(poll) != Status.Open) revert NotSettled(Skip.PollNotOpen);
        _dropStaleVotes(poll, motion.epoch, motion.round);
        if (poll.markCount != 0) revert NotSettled(Skip.AlreadyVoted);
        poll.tally = tally;
        _closePoll(motion.queryHash, motion.poll, Status.Settled);
        return poll.openedAt;
    }

    function _checkSigner(Member storage member, uint256 signedEpoch, uint256 deadline) private view returns (Skip) {
        if (member.epoch == signedEpoch && signedEpoch != 0) {
            return block.timestamp > deadline ? Skip.PastDeadline : Skip.None;
        }
        return signedEpoch == epoch ? Skip.NotAnOperator : Skip.WrongEpoch;
    }

    /// @dev Dating the round from the deadline stops a relayer from making old votes look fresh.
    function _openedAtWithNoPoll(uint256 deadline) private view returns (uint256) {
        unchecked {
            if (deadline > block.timestamp + votingWindow) return block.timestamp;
            return deadline > votingWindow ? deadline - votingWindow : 0;
        }
    }

    function _inRange(uint256 choice, uint256 lastChoice, uint256 confidence) private pure returns (bool) {
        return choice != 0 && choice <= lastChoice && confidence <= 100;
    }
}
