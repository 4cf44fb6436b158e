// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IOperators} from "./IOperators.sol";
import {IRequests, Status} from "./IRequests.sol";
import {IVerifyMe} from "./IVerifyMe.sol";

// A vote's choice is an answer (1 TRUE, 2 FALSE, 3 UNVERIFIABLE) or one of these two.
uint8 constant CHOICE_REJECTED = 4; // settles as UNVERIFIABLE with `rejected` set
uint8 constant CHOICE_DECLINE = 5; // the request's text is not UTF-8, not canonical or not a claim

/// @title What operators and auditors use
/// @notice Deployment is one transaction, which also creates the consumer (read it from `consumer()`):
///
///     Committee(address owner, address[] operators, uint8 quorum,
///               uint32 votingWindow, uint32 cooldown, uint32 governanceDelay)
///
/// Times are seconds, and a quorum of zero picks the default. Behind Chainlink there is no committee:
/// deploy `VerifyMeConsumer(address forwarder, address workflowOwner)` alone.
///
/// Votes are signed with EIP-712. The domain is name "VerifyMe", version "1", the chain id and the
/// committee's address. The primary type is `Votes`, for one vote as for many:
///
///     Votes(uint32 epoch,uint64 deadline,Vote[] votes)
///     Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)
///
/// A worker's loop: list `pendingRequests`; read each with `getRequest`; `advance` those whose `dueAt`
/// has come; for each `Open` one where `getPoll` shows no choice in its seat, judge and `submit`.
interface ICommittee is IOperators, IRequests {
    /// @param round The round that the vote would settle: `consumer.latestRound(queryHash) + 1`.
    /// @param poll The request's poll. Zero settles with no request: through `submit` in a committee of one,
    /// and through `settle` in any. That ignores the cooldown and answers no request that is already pending.
    /// @param choice 1 TRUE, 2 FALSE, 3 UNVERIFIABLE, 4 rejected, 5 decline (in a poll only).
    /// @param confidence 0 to 100.
    struct Vote {
        bytes32 queryHash;
        uint32 round;
        uint32 poll;
        uint8 choice;
        uint8 confidence;
        uint8 modelCount;
        bytes32 recordHash;
    }

    /// @notice One operator's votes under one signature.
    /// @param deadline The last block time at which they count. In a poll, use the poll's deadline. With no
    /// poll use the present chain time plus `votingWindow`: the round is taken to have opened one voting
    /// window before the deadline, or at settlement if that is earlier.
    /// @param signature 65 bytes: r, low s, and v as 27 or 28.
    struct SignedVotes {
        uint32 epoch;
        uint64 deadline;
        Vote[] votes;
        bytes signature;
    }

    /// @notice The part of a vote that a quorum shares.
    /// @dev Here and in `Endorsement` the numbers are whole words, which are cheaper to read. They must fit a `Vote`.
    struct Motion {
        bytes32 queryHash;
        uint256 round;
        uint256 poll;
        uint256 choice;
        uint256 epoch;
    }

    /// @notice The rest of one operator's vote. `r` and `vs` are its signature (EIP-2098) on `Votes` with that one vote.
    /// For an operator that did not sign, `vs` is zero, `r` is its address as a number, and the rest is ignored.
    struct Endorsement {
        uint256 confidence;
        uint256 modelCount;
        bytes32 recordHash;
        uint256 deadline;
        bytes32 r;
        bytes32 vs;
    }

    /// @notice Why a vote did not count.
    enum Skip {
        None, // 0: never emitted
        WrongEpoch, // 1
        PastDeadline, // 2
        NotAnOperator, // 3: or a bad signature, or one for another chain or contract
        WrongRound, // 4: usually the round is settled already
        PollNotOpen, // 5
        BadValue, // 6: the choice or the confidence is out of range
        AlreadyVoted, // 7
        NoQuorum // 8: no poll, and the signers are not a quorum
    }

    /// @param claim The text as it was sent, which may not be UTF-8.
    /// @param poll Zero while waiting, if cancelled, or if a standing verdict answered.
    /// @param round If `Open`, the round to vote for. If `Settled`, the round that answered. Otherwise zero.
    /// @param deadline The poll's last second.
    /// @param dueAt From this block time on, `advance` has work to do. Zero once the request is closed.
    struct RequestView {
        bytes32 queryHash;
        bytes claim;
        address asker;
        uint256 fee;
        uint64 notBefore;
        uint32 callbackGas;
        Status status;
        uint32 poll;
        uint32 round;
        uint64 deadline;
        uint64 dueAt;
    }

    /// @param choice Zero if the operator has not voted.
    /// @param blockNumber The block whose logs hold its `VoteCounted`.
    struct Seat {
        address operator;
        uint8 choice;
        uint64 blockNumber;
    }

    /// @param round The round that its votes are for.
    /// @param seats One for each operator of `epoch`.
    struct PollView {
        Status status;
        uint32 round;
        uint32 epoch;
        uint8 quorum;
        uint64 openedAt;
        uint64 deadline;
        Seat[] seats;
    }

    /// @notice The voting window cannot be zero.
    error BadVotingWindow();
    /// @notice `settle` met a vote that cannot count, or too few votes.
    error NotSettled(Skip reason);

    event PollOpened(bytes32 indexed queryHash, uint32 poll, uint64 deadline);
    /// @notice Votes ended the poll. Expiry takes no transaction, so it has no such event.
    event PollClosed(bytes32 indexed queryHash, uint32 poll, Status status);
    /// @dev The votes of a settled round are those with its round, poll and epoch (see `IVerifyMe.getRound`).
    /// They are in the round's block and, if it had a poll, in the blocks that `getPoll` names.
    event VoteCounted(
        bytes32 indexed queryHash,
        address indexed operator,
        uint32 round,
        uint32 poll,
        uint32 epoch,
        uint8 choice,
        uint8 confidence,
        uint8 modelCount,
        bytes32 recordHash
    );
    event VoteSkipped(bytes32 indexed queryHash, address indexed operator, Skip reason);

    /// @notice Counts votes, which anyone may relay. A vote that cannot count is skipped and spoils no other.
    /// When a quorum shares a choice, it is settled with the lower medians of their confidences and model counts.
    /// @dev No callback runs here. The request that opened the poll is closed with it, unless it has a
    /// callback; the rest are left to `advance`. Another operator's vote may land first and make yours the
    /// settling one, so add 200,000 gas to the estimate for each vote in a poll.
    /// @return counted How many votes counted.
    function submit(SignedVotes[] calldata batches) external returns (uint256 counted);

    /// @notice Settles one claim with a whole quorum's votes, none of which is stored. It does so or reverts.
    /// @dev For votes gathered off chain. A poll that holds votes already must be finished through `submit`.
    /// @param endorsements One for every operator, in the order of `getOperators`.
    function settle(Motion calldata motion, Endorsement[] calldata endorsements) external;

    /// @notice Sends the sender's share of one epoch's fees to `to`. Former operators keep this right.
    function withdrawFees(uint32 ofEpoch, address payable to) external;

    /// @notice Wei that the operator can withdraw for that epoch.
    function feesOf(uint32 ofEpoch, address operator) external view returns (uint256);

    /// @notice The id of the latest request.
    function requestCount() external view returns (uint256);

    /// @notice The requests not yet closed among `count` ids from `firstId`, in order.
    /// @dev Reads one slot for every 256 ids, so 10,000 ids a call is cheap.
    function pendingRequests(uint256 firstId, uint256 count) external view returns (uint256[] memory requestIds);

    /// @notice All zero for an unknown id.
    function getRequest(uint256 requestId) external view returns (RequestView memory);

    /// @notice A poll and its tally. A claim's polls count from 1; an unknown one is all zero.
    /// @dev An open poll starts its tally afresh when the epoch changes, or when a round is settled with no poll.
    function getPoll(bytes32 queryHash, uint32 poll) external view returns (PollView memory);

    /// @return text Empty if the claim was never requested.
    /// @return latestPoll Zero if it has had none.
    /// @return latestRequestId Zero if it has had none.
    /// @return nextPollAt The earliest time for a new poll, as things stand.
    function getClaim(bytes32 queryHash)
        external
        view
        returns (bytes memory text, uint32 latestPoll, uint256 latestRequestId, uint64 nextPollAt);

    /// @notice Where the verdicts are stored.
    function consumer() external view returns (IVerifyMe);

    /// @notice Seconds for which a poll is open. Fixed at deployment.
    function votingWindow() external view returns (uint32);

    /// @notice Seconds after a verdict or a deadlock before the claim's next poll. Fixed at deployment.
    function cooldown() external view returns (uint32);
}
