// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {CHOICE_DECLINE, CHOICE_REJECTED, ICommittee} from "./ICommittee.sol";
import {Status} from "./IRequests.sol";
import {ANSWER_FALSE, ANSWER_TRUE} from "./IVerifyMe.sol";
import {Operators} from "./Operators.sol";
import {Polls} from "./Polls.sol";
import {Requests} from "./Requests.sol";
import {Mark, Tallies, Tally} from "./Tally.sol";

/// @title Counts operators' votes, and forwards what a quorum agrees on to the consumer
contract Committee is Requests, EIP712 {
    bytes32 private constant VOTE_TYPEHASH = keccak256(
        "Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)"
    );
    bytes32 private constant VOTES_TYPEHASH = keccak256(
        "Votes(uint32 epoch,uint64 deadline,Vote[] votes)"
        "Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)"
    );

    /// @dev A vote on its way through `submit`.
    struct Cast {
        Vote vote;
        address operator;
        uint256 seat;
        uint256 deadline;
        Skip skip;
        bool grouped;
    }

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
        Cast[][] memory casts = new Cast[][](batches.length);
        for (uint256 b; b < batches.length; ++b) {
            casts[b] = _authenticate(batches[b]);
        }
        for (uint256 b; b < casts.length; ++b) {
            for (uint256 i; i < casts[b].length; ++i) {
                if (!casts[b][i].grouped) counted += _count(_group(casts, b, i));
            }
        }
    }

    function _authenticate(SignedVotes calldata batch) private view returns (Cast[] memory casts) {
        Vote[] memory votes = batch.votes;
        bytes32[] memory hashes = new bytes32[](votes.length);
        for (uint256 i; i < votes.length; ++i) {
            hashes[i] = keccak256(abi.encode(VOTE_TYPEHASH, votes[i]));
        }
        bytes32 digest = _hashTypedDataV4(
            keccak256(abi.encode(VOTES_TYPEHASH, batch.epoch, batch.deadline, keccak256(abi.encodePacked(hashes))))
        );
        // A bad or malleable signature gives the zero address, which has no seat.
        (address operator,,) = ECDSA.tryRecoverCalldata(digest, batch.signature);
        uint256 seat = _sets[epoch].seatOf[operator];

        Skip skip = Skip.None;
        if (batch.epoch != epoch) skip = Skip.WrongEpoch;
        else if (block.timestamp > batch.deadline) skip = Skip.PastDeadline;
        else if (seat == 0) skip = Skip.NotAnOperator;

        casts = new Cast[](votes.length);
        for (uint256 i; i < votes.length; ++i) {
            casts[i] = Cast(votes[i], operator, seat, batch.deadline, skip, false);
        }
    }

    /// @dev Vote `i` of batch `b`, with one vote on the same claim, round and poll from each later batch that has one.
    function _group(Cast[][] memory casts, uint256 b, uint256 i) private pure returns (Cast[] memory group) {
        group = new Cast[](casts.length - b);
        group[0] = casts[b][i];
        Vote memory wanted = group[0].vote;
        uint256 found = 1;
        for (++b; b < casts.length; ++b) {
            Cast[] memory batch = casts[b];
            // Starting at `i` finds it in one step when the operators signed in the same order.
            for (uint256 step; step < batch.length; ++step) {
                Cast memory cast = batch[(i + step) % batch.length];
                Vote memory vote = cast.vote;
                if (cast.grouped || vote.queryHash != wanted.queryHash) continue;
                if (vote.round != wanted.round || vote.poll != wanted.poll) continue;
                cast.grouped = true;
                group[found++] = cast;
                break;
            }
        }
        assembly ("memory-safe") {
            mstore(group, found)
        }
    }

    function _count(Cast[] memory group) private returns (uint256 counted) {
        Vote memory subject = group[0].vote;
        Tally memory tally = Tally(0, 0, 0, new Mark[](_size));
        Skip closed = _consumer.isNextRound(subject.queryHash, subject.round) ? Skip.None : Skip.WrongRound;
        if (subject.poll == 0) {
            (Status status, uint8 choice) = _tallyUp(group, tally, closed);
            if (status == Status.Settled) {
                _announce(group, Skip.None);
                _forward(subject, tally, choice, _openedAtWithNoPoll(group));
                return tally.length;
            }
            _announce(group, Skip.NoQuorum);
            return 0;
        }
        return _countInPoll(group, tally, closed);
    }

    function _countInPoll(Cast[] memory group, Tally memory tally, Skip closed) private returns (uint256 counted) {
        Vote memory subject = group[0].vote;
        Poll storage poll = _claims[subject.queryHash].polls[subject.poll];
        if (closed == Skip.None && _statusOf(poll) != Status.Open) closed = Skip.PollNotOpen;
        if (closed == Skip.None) _loadTally(poll, subject.round, tally);
        uint256 loaded = tally.length;
        (Status status, uint8 choice) = _tallyUp(group, tally, closed);
        _announce(group, Skip.None);
        counted = tally.length - loaded;

        if (counted != 0) _saveTally(poll, subject.round, tally, loaded, status);
        if (status != Status.Open) {
            emit PollClosed(subject.queryHash, subject.poll, status);
            if (status == Status.Settled) _forward(subject, tally, choice, poll.openedAt);
            _closeOpener(subject.queryHash);
        }
    }

    /// @dev Adds votes until they decide the matter, and notes on each of the others why it is skipped.
    /// @param closed Why no vote can count, if that is so.
    function _tallyUp(Cast[] memory group, Tally memory tally, Skip closed)
        private
        view
        returns (Status status, uint8 choice)
    {
        status = Status.Open;
        for (uint256 i; i < group.length; ++i) {
            Cast memory cast = group[i];
            if (cast.skip == Skip.None) cast.skip = closed == Skip.None ? _fault(cast, tally) : closed;
            if (cast.skip != Skip.None) continue;

            choice = cast.vote.choice;
            tally.add(Tallies.mark(cast.seat, cast.vote.confidence, cast.vote.modelCount), choice);
            if (tally.count(choice) >= _quorum) status = choice == CHOICE_DECLINE ? Status.Declined : Status.Settled;
            else if (tally.isDeadlocked(_size, _quorum)) status = Status.Deadlocked;
            if (status != Status.Open) closed = status == Status.Settled ? Skip.WrongRound : Skip.PollNotOpen;
        }
    }

    function _fault(Cast memory cast, Tally memory tally) private pure returns (Skip) {
        Vote memory vote = cast.vote;
        uint8 lastChoice = vote.poll == 0 ? CHOICE_REJECTED : CHOICE_DECLINE;
        if (vote.choice == 0 || vote.choice > lastChoice || vote.confidence > 100) return Skip.BadValue;
        return Tallies.choiceAt(tally.choices, cast.seat) == 0 ? Skip.None : Skip.AlreadyVoted;
    }

    /// @param otherwise Why even the sound votes are skipped, if that is so.
    function _announce(Cast[] memory group, Skip otherwise) private {
        for (uint256 i; i < group.length; ++i) {
            Cast memory cast = group[i];
            Vote memory vote = cast.vote;
            Skip skip = cast.skip == Skip.None ? otherwise : cast.skip;
            if (skip != Skip.None) {
                emit VoteSkipped(vote.queryHash, cast.operator, skip);
                continue;
            }
            emit VoteCounted(
                vote.queryHash,
                cast.operator,
                vote.round,
                vote.poll,
                epoch,
                vote.choice,
                vote.confidence,
                vote.modelCount,
                vote.recordHash
            );
        }
    }

    /// @dev Dating the round from its earliest deadline stops a relayer from making old votes look fresh.
    function _openedAtWithNoPoll(Cast[] memory group) private view returns (uint256 openedAt) {
        openedAt = block.timestamp;
        for (uint256 i; i < group.length; ++i) {
            if (group[i].skip == Skip.None) {
                openedAt = Math.min(openedAt, Math.saturatingSub(group[i].deadline, votingWindow));
            }
        }
    }

    function _forward(Vote memory subject, Tally memory tally, uint8 choice, uint256 openedAt) private {
        (uint8 confidence, uint8 modelCount) = tally.medians(choice);
        string memory answer = choice == ANSWER_TRUE ? "TRUE" : choice == ANSWER_FALSE ? "FALSE" : "UNVERIFIABLE";
        _consumer.onReport(
            abi.encode(subject.round, subject.poll, epoch, openedAt),
            abi.encode(subject.queryHash, answer, confidence, modelCount, choice == CHOICE_REJECTED)
        );
    }
}
