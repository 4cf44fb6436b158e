// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {Entries} from "./Entries.sol";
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
        bool fits = (motion.round | motion.poll | motion.epoch) >> 32 == 0;
        if (!fits || motion.choice == 0 || motion.choice > CHOICE_REJECTED) revert NotSettled(Skip.BadValue);
        bytes32 rosterHash = bytes32(motion.epoch);
        uint256 signers = 0;
        uint256 earliestDeadline = type(uint256).max;
        Sample confidences = Sample.wrap(0);
        Sample modelCounts = Sample.wrap(0);
        for (uint256 i; i < endorsements.length; ++i) {
            Endorsement calldata endorsement = endorsements[i];
            address operator = address(uint160(uint256(endorsement.r)));
            if (endorsement.vs != 0) {
                operator = _countEndorsement(motion, endorsement);
                confidences = confidences.add(endorsement.confidence);
                modelCounts = modelCounts.add(endorsement.modelCount);
                if (endorsement.deadline < earliestDeadline) earliestDeadline = endorsement.deadline;
                ++signers;
            }
            rosterHash = _hashIn(rosterHash, operator);
        }
        // A match shows that every signer is a current operator, and that none signed twice.
        (bytes31 expected, uint256 quorum) = (_roster.hash, _roster.quorum);
        if (bytes31(rosterHash) != expected) revert NotSettled(_whyNoSeat(motion.epoch));
        if (signers < quorum) revert NotSettled(Skip.NoQuorum);
        if (block.timestamp > earliestDeadline) revert NotSettled(Skip.PastDeadline);

        uint256 entry = Entries.pack(
            motion.choice,
            confidences.lowerMedian(signers),
            modelCounts.lowerMedian(signers),
            motion.poll == 0 ? _openedAtWithNoPoll(earliestDeadline) : _carryPoll(motion, endorsements),
            motion.epoch,
            motion.poll
        );
        if (!_consumer.record(motion.queryHash, motion.round, entry)) revert NotSettled(Skip.WrongRound);
        if (motion.poll != 0) _closeOpener(motion.queryHash);
    }

    function _submitBatch(SignedVotes calldata batch) private returns (uint256 counted) {
        Vote[] calldata votes = batch.votes;
        bytes32 digest = _hashTypedDataV4(VoteHash.ofBatch(votes, batch.epoch, batch.deadline));
        // A bad or malleable signature gives the zero address, which has no seat.
        (address operator,,) = ECDSA.tryRecoverCalldata(digest, batch.signature);
        Member storage member = _members[operator];
        Skip batchSkip = Skip.None;
        if (member.seat == 0 || member.epoch != batch.epoch) batchSkip = _whyNoSeat(batch.epoch);
        else if (block.timestamp > batch.deadline) batchSkip = Skip.PastDeadline;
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
        uint256 entry = Entries.pack(vote.choice, vote.confidence, vote.modelCount, openedAt, ofEpoch, 0);
        return _consumer.record(vote.queryHash, vote.round, entry) ? Skip.None : Skip.WrongRound;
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
        uint256 entry = Entries.pack(last.choice, confidence, modelCount, poll.openedAt, poll.epoch, last.poll);
        // The round was checked to be the next before the vote counted.
        // slither-disable-next-line unused-return
        _consumer.record(last.queryHash, last.round, entry);
    }

    /// @return operator The signer, whom the caller must check.
    function _countEndorsement(Motion calldata motion, Endorsement calldata endorsement)
        private
        returns (address operator)
    {
        if (endorsement.confidence > 100 || endorsement.modelCount > 255) revert NotSettled(Skip.BadValue);
        bytes32 digest = _hashTypedDataV4(VoteHash.ofEndorsement(motion, endorsement));
        (operator,,) = ECDSA.tryRecover(digest, endorsement.r, endorsement.vs);
        emit VoteCounted(
            motion.queryHash,
            operator,
            uint32(motion.round),
            uint32(motion.poll),
            uint32(motion.epoch),
            uint8(motion.choice),
            uint8(endorsement.confidence),
            uint8(endorsement.modelCount),
            endorsement.recordHash
        );
    }

    /// @dev Closes a poll that holds no votes with a whole quorum's tally.
    function _carryPoll(Motion calldata motion, Endorsement[] calldata endorsements)
        private
        returns (uint256 openedAt)
    {
        Poll storage poll = _claims[motion.queryHash].polls[motion.poll];
        if (_statusOf(poll) != Status.Open) revert NotSettled(Skip.PollNotOpen);
        _dropStaleVotes(poll, uint32(motion.epoch), uint32(motion.round));
        if (poll.markCount != 0) revert NotSettled(Skip.AlreadyVoted);
        for (uint256 i; i < endorsements.length; ++i) {
            if (endorsements[i].vs != 0) poll.tally = poll.tally.add(i + 1, motion.choice);
        }
        _closePoll(motion.queryHash, uint32(motion.poll), Status.Settled);
        return poll.openedAt;
    }

    function _whyNoSeat(uint256 signedEpoch) private view returns (Skip) {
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
