// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC165} from "@openzeppelin/contracts/utils/introspection/IERC165.sol";
import {CHOICE_REJECTED} from "./ICommittee.sol";
import {IReceiver} from "./IReceiver.sol";
import {ANSWER_FALSE, ANSWER_TRUE, ANSWER_UNVERIFIABLE, IVerifyMe} from "./IVerifyMe.sol";

/// @title Stores verdicts
/// @notice It has no owner, and takes reports from one forwarder: the `Committee` that created it, or Chainlink's.
contract VerifyMeConsumer is IVerifyMe, IReceiver, IERC165 {
    /// @notice A Chainlink deployment needs both a forwarder and a workflow owner.
    error BadForwarder();
    error NotTheForwarder(address sender);
    error BadMetadata();
    error WrongWorkflowOwner(address owner);
    error ReplayedReport();
    /// @notice The answer is not TRUE, FALSE or UNVERIFIABLE, or a TRUE or FALSE is marked `rejected`.
    error BadAnswer();
    error BadConfidence(uint8 confidence);

    address public immutable forwarder;
    /// @notice Whose Chainlink workflows may report. Zero behind a `Committee`.
    address public immutable workflowOwner;

    mapping(bytes32 queryHash => mapping(uint256 round => Round)) private _rounds;
    mapping(bytes32 reportHash => bool) private _seenFromChainlink;

    constructor(address forwarder_, address workflowOwner_) {
        // Every workflow of a Chainlink network shares its forwarder, so only our creator may go unpinned.
        if (forwarder_ == address(0) || (workflowOwner_ == address(0) && forwarder_ != msg.sender)) {
            revert BadForwarder();
        }
        forwarder = forwarder_;
        workflowOwner = workflowOwner_;
    }

    /// @inheritdoc IReceiver
    function onReport(bytes calldata metadata, bytes calldata report) external {
        if (msg.sender != forwarder || workflowOwner == address(0)) revert NotTheForwarder(msg.sender);
        (bytes32 queryHash, string memory word, uint8 confidence, uint8 modelCount, bool rejected) =
            abi.decode(report, (bytes32, string, uint8, uint8, bool));
        uint8 choice = _parseChoice(word, rejected);
        _admitFromChainlink(metadata, abi.encode(queryHash, choice, confidence, modelCount));
        _write(queryHash, latestRound(queryHash) + 1, 0, 0, 0, choice, confidence, modelCount);
    }

    /// @notice The committee's way in: the report's fields and their round, with no string to build and parse.
    /// @param choice An answer, or 4 for UNVERIFIABLE and `rejected`.
    /// @return written False, with nothing changed, unless `round` is the claim's next.
    function record(
        bytes32 queryHash,
        uint32 round,
        uint32 poll,
        uint32 epoch,
        uint256 openedAt,
        uint8 choice,
        uint8 confidence,
        uint8 modelCount
    ) external returns (bool written) {
        if (msg.sender != forwarder || workflowOwner != address(0)) revert NotTheForwarder(msg.sender);
        written = isNextRound(queryHash, round);
        if (written) _write(queryHash, round, poll, epoch, openedAt, choice, confidence, modelCount);
    }

    /// @inheritdoc IVerifyMe
    function getVerdict(bytes32 queryHash)
        external
        view
        returns (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected, uint32 round, uint64 settledAt)
    {
        return getVerdictAt(queryHash, latestRound(queryHash));
    }

    /// @inheritdoc IVerifyMe
    function getVerdictAt(bytes32 queryHash, uint32 wantedRound)
        public
        view
        returns (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected, uint32 round, uint64 settledAt)
    {
        Round storage stored = _rounds[queryHash][wantedRound];
        round = stored.answer == 0 ? 0 : wantedRound;
        return (stored.answer, stored.confidence, stored.modelCount, stored.rejected, round, stored.settledAt);
    }

    /// @inheritdoc IVerifyMe
    function getRound(bytes32 queryHash, uint32 round) external view returns (Round memory) {
        return _rounds[queryHash][round];
    }

    /// @inheritdoc IVerifyMe
    /// @dev Rounds have no gaps, so doubling and halving finds the last. A counter would cost a second slot.
    function latestRound(bytes32 queryHash) public view returns (uint32) {
        mapping(uint256 => Round) storage rounds = _rounds[queryHash];
        uint256 settled = 0;
        uint256 empty = 1;
        while (rounds[empty].answer != 0) (settled, empty) = (empty, empty * 2);
        while (empty - settled > 1) {
            uint256 middle = (settled + empty) / 2;
            if (rounds[middle].answer != 0) settled = middle;
            else empty = middle;
        }
        return uint32(settled);
    }

    /// @notice Whether `round` is `latestRound + 1`, in at most two reads.
    function isNextRound(bytes32 queryHash, uint32 round) public view returns (bool) {
        mapping(uint256 => Round) storage rounds = _rounds[queryHash];
        return round != 0 && rounds[round].answer == 0 && (round == 1 || rounds[round - 1].answer != 0);
    }

    /// @inheritdoc IERC165
    function supportsInterface(bytes4 interfaceId) external pure returns (bool) {
        return interfaceId == type(IReceiver).interfaceId || interfaceId == type(IVerifyMe).interfaceId
            || interfaceId == type(IERC165).interfaceId;
    }

    function _write(
        bytes32 queryHash,
        uint32 round,
        uint32 poll,
        uint32 epoch,
        uint256 openedAt,
        uint8 choice,
        uint8 confidence,
        uint8 modelCount
    ) private {
        if (choice == 0 || choice > CHOICE_REJECTED) revert BadAnswer();
        if (confidence > 100) revert BadConfidence(confidence);
        bool rejected = choice == CHOICE_REJECTED;
        uint8 answer = rejected ? ANSWER_UNVERIFIABLE : choice;
        Round storage stored = _rounds[queryHash][round];
        stored.answer = answer;
        stored.confidence = confidence;
        stored.modelCount = modelCount;
        stored.rejected = rejected;
        stored.settledAt = uint48(block.timestamp);
        stored.openedAt = uint48(openedAt);
        stored.blockNumber = uint64(block.number);
        stored.epoch = epoch;
        stored.poll = poll;
        emit ClaimVerified(queryHash, round, answer, confidence, modelCount, rejected);
    }

    /// @dev Chainlink's metadata is workflow id (32 bytes), name (10), owner (20) and report id (2). Neither it
    /// nor the report has a round or a time, so the same verdict under the same metadata is taken for a replay.
    function _admitFromChainlink(bytes calldata metadata, bytes memory verdict) private {
        if (metadata.length < 62) revert BadMetadata();
        address owner = address(bytes20(metadata[42:62]));
        if (owner != workflowOwner) revert WrongWorkflowOwner(owner);
        bytes32 reportHash = keccak256(bytes.concat(verdict, metadata));
        if (_seenFromChainlink[reportHash]) revert ReplayedReport();
        _seenFromChainlink[reportHash] = true;
    }

    function _parseChoice(string memory word, bool rejected) private pure returns (uint8) {
        bytes32 wordHash = keccak256(bytes(word));
        if (wordHash == keccak256("UNVERIFIABLE")) return rejected ? CHOICE_REJECTED : ANSWER_UNVERIFIABLE;
        if (wordHash == keccak256("TRUE") && !rejected) return ANSWER_TRUE;
        if (wordHash == keccak256("FALSE") && !rejected) return ANSWER_FALSE;
        revert BadAnswer();
    }
}
