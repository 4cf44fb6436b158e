// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {ICommittee} from "./ICommittee.sol";
import {Status} from "./IRequests.sol";
import {IVerifyMe} from "./IVerifyMe.sol";
import {Operators} from "./Operators.sol";
import {Sample, Tally} from "./Tally.sol";
import {VerifyMeConsumer} from "./VerifyMeConsumer.sol";

/// @title Each claim's polls: when one may open, and the votes that it holds
abstract contract Polls is ICommittee, Operators {
    /// @dev All but `marks` share one slot. `epoch` and `round` say what the tally was cast for.
    struct Poll {
        Status status; // stays `Open` after the deadline: read it through `_statusOf`
        uint40 openedAt;
        uint40 closedAt;
        uint32 epoch;
        uint32 round;
        uint8 markCount;
        Tally tally;
        // A stored vote, four to a slot. From the top: block number (40 bits), seat, confidence, model count.
        uint64[31] marks;
    }

    struct Claim {
        uint32 latestPoll;
        uint64 openerId; // the request that opened the latest poll
        uint64 latestRequestId;
        bytes text;
        mapping(uint256 number => Poll) polls;
    }

    /// @inheritdoc ICommittee
    uint32 public immutable votingWindow;
    /// @inheritdoc ICommittee
    uint32 public immutable cooldown;

    VerifyMeConsumer internal immutable _consumer;
    mapping(bytes32 queryHash => Claim) internal _claims;

    constructor(uint32 votingWindow_, uint32 cooldown_) {
        if (votingWindow_ == 0) revert BadVotingWindow();
        votingWindow = votingWindow_;
        cooldown = cooldown_;
        _consumer = new VerifyMeConsumer(address(this), address(0));
    }

    /// @inheritdoc ICommittee
    function consumer() external view returns (IVerifyMe) {
        return _consumer;
    }

    /// @inheritdoc ICommittee
    function getClaim(bytes32 queryHash)
        external
        view
        returns (bytes memory text, uint32 latestPoll, uint256 latestRequestId, uint64 nextPollAt)
    {
        Claim storage claim = _claims[queryHash];
        return (claim.text, claim.latestPoll, claim.latestRequestId, uint64(_nextPollAt(queryHash)));
    }

    /// @inheritdoc ICommittee
    function getPoll(bytes32 queryHash, uint32 number) external view returns (PollView memory shown) {
        Poll storage poll = _claims[queryHash].polls[number];
        shown.status = _statusOf(poll);
        if (shown.status == Status.None) return shown;

        bool isOpen = shown.status == Status.Open;
        shown.round = isOpen ? _consumer.latestRound(queryHash) + 1 : poll.round;
        shown.epoch = isOpen ? epoch : poll.epoch;
        shown.quorum = _sets[shown.epoch].quorum;
        shown.openedAt = poll.openedAt;
        shown.deadline = _deadlineOf(poll);

        address[] storage operators = _sets[shown.epoch].operators;
        shown.seats = new Seat[](operators.length);
        bool tallyHolds = poll.round == shown.round && poll.epoch == shown.epoch;
        // The votes that settled a poll left no mark. They are in the verdict's block.
        uint64 settledIn = shown.status == Status.Settled ? _consumer.getRound(queryHash, poll.round).blockNumber : 0;
        for (uint256 i; i < operators.length; ++i) {
            uint8 choice = tallyHolds ? poll.tally.choiceAt(i + 1) : 0;
            shown.seats[i] = Seat(operators[i], choice, choice == 0 ? 0 : settledIn);
        }
        for (uint256 i; tallyHolds && i < poll.markCount; ++i) {
            uint64 mark = poll.marks[i];
            shown.seats[uint8(mark >> 16) - 1].blockNumber = mark >> 24;
        }
    }

    function _openPoll(bytes32 queryHash, uint256 openerId) internal {
        Claim storage claim = _claims[queryHash];
        uint32 round = _consumer.latestRound(queryHash) + 1;
        claim.openerId = uint64(openerId);
        Poll storage poll = claim.polls[++claim.latestPoll];
        (poll.status, poll.openedAt, poll.epoch, poll.round) = (Status.Open, uint40(block.timestamp), epoch, round);
        emit PollOpened(queryHash, claim.latestPoll, _deadlineOf(poll));
    }

    function _closePoll(bytes32 queryHash, uint32 number, Status status) internal {
        Poll storage poll = _claims[queryHash].polls[number];
        (poll.status, poll.closedAt) = (status, uint40(block.timestamp));
        emit PollClosed(queryHash, number, status);
    }

    /// @dev Votes that were cast in another epoch, or for another round, must not count.
    function _dropStaleVotes(Poll storage poll, uint32 currentEpoch, uint32 nextRound) internal {
        if (poll.epoch == currentEpoch && poll.round == nextRound) return;
        (poll.epoch, poll.round, poll.markCount, poll.tally) = (currentEpoch, nextRound, 0, Tally.wrap(0));
    }

    function _mark(Poll storage poll, uint256 seat, uint256 confidence, uint256 modelCount) internal {
        poll.marks[poll.markCount++] = uint64(block.number << 24 | seat << 16 | confidence << 8 | modelCount);
    }

    /// @dev The figures of the stored votes for `choice`.
    function _samplesOf(Poll storage poll, uint8 choice)
        internal
        view
        returns (Sample confidences, Sample modelCounts)
    {
        (Tally tally, uint256 markCount) = (poll.tally, poll.markCount);
        for (uint256 i; i < markCount; ++i) {
            uint64 mark = poll.marks[i];
            if (tally.choiceAt(uint8(mark >> 16)) != choice) continue;
            confidences = confidences.add(uint8(mark >> 8));
            modelCounts = modelCounts.add(uint8(mark));
        }
    }

    /// @dev Expiry starts no cooldown: it gave no answer to dislike, and would let an outage delay the next asker.
    function _nextPollAt(bytes32 queryHash) internal view returns (uint256 time) {
        Claim storage claim = _claims[queryHash];
        Poll storage latest = claim.polls[claim.latestPoll];
        if (latest.status == Status.Open) time = _deadlineOf(latest) + 1;
        if (latest.status == Status.Deadlocked) time = uint256(latest.closedAt) + cooldown;
        (,,,, uint32 round, uint64 settledAt) = _consumer.getVerdict(queryHash);
        if (round != 0) time = Math.max(time, settledAt + cooldown);
    }

    /// @dev The first poll from number `from` on that opened at or after `time`, or else the number of the next.
    function _firstPollSince(Claim storage claim, uint32 from, uint256 time) internal view returns (uint32) {
        uint32 end = claim.latestPoll + 1;
        while (from < end) {
            uint32 middle = from + (end - from) / 2;
            if (claim.polls[middle].openedAt < time) from = middle + 1;
            else end = middle;
        }
        return from;
    }

    function _statusOf(Poll storage poll) internal view returns (Status) {
        return poll.status == Status.Open && block.timestamp > _deadlineOf(poll) ? Status.Expired : poll.status;
    }

    function _deadlineOf(Poll storage poll) internal view returns (uint64) {
        return uint64(poll.openedAt) + votingWindow;
    }
}
