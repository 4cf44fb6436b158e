// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC165} from "@openzeppelin/contracts/utils/introspection/IERC165.sol";
import {Entries} from "./Entries.sol";
import {CHOICE_REJECTED} from "./ICommittee.sol";
import {IConsumer} from "./IConsumer.sol";
import {IReceiver} from "./IReceiver.sol";
import {ANSWER_FALSE, ANSWER_TRUE, ANSWER_UNVERIFIABLE, IVerifyMe} from "./IVerifyMe.sol";

/// @title Stores verdicts
/// @notice It has no owner, and nothing in it can be changed or removed.
contract VerifyMeConsumer is IConsumer {
    /// @dev A report's second word is the offset of its answer, which follows the fields: five, or six with a round.
    uint256 private constant ANSWER_OFFSET_WITH_ROUND = 6 * 32;

    /// @inheritdoc IConsumer
    address public immutable forwarder;
    /// @inheritdoc IConsumer
    address public immutable workflowOwner;

    mapping(bytes32 queryHash => mapping(uint256 round => uint256 entry)) private _rounds;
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
        _checkWorkflowOwner(metadata);
        uint32 next = latestRound(queryHash) + 1;
        if (uint256(bytes32(report[32:64])) == ANSWER_OFFSET_WITH_ROUND) {
            uint32 round = abi.decode(report[160:], (uint32));
            if (round != next) revert NotTheNextRound(round, next);
        } else {
            _admitOnce(metadata, abi.encode(queryHash, choice, confidence, modelCount));
        }
        _write(queryHash, next, Entries.pack(choice, confidence, modelCount, 0, 0, 0));
    }

    /// @inheritdoc IConsumer
    function record(bytes32 queryHash, uint256 round, uint256 entry) external returns (bool written) {
        if (msg.sender != forwarder || workflowOwner != address(0)) revert NotTheForwarder(msg.sender);
        written = isNextRound(queryHash, round);
        if (written) _write(queryHash, round, entry);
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
        Round memory stored = getRound(queryHash, wantedRound);
        round = stored.answer == 0 ? 0 : wantedRound;
        return (stored.answer, stored.confidence, stored.modelCount, stored.rejected, round, stored.settledAt);
    }

    /// @inheritdoc IVerifyMe
    function getRound(bytes32 queryHash, uint32 round) public view returns (Round memory) {
        return Entries.unpack(_rounds[queryHash][round]);
    }

    /// @inheritdoc IVerifyMe
    /// @dev Rounds have no gaps, so doubling and halving finds the last. A counter would cost a second slot.
    function latestRound(bytes32 queryHash) public view returns (uint32) {
        mapping(uint256 => uint256) storage rounds = _rounds[queryHash];
        uint256 settled = 0;
        uint256 empty = 1;
        while (rounds[empty] != 0) (settled, empty) = (empty, empty * 2);
        while (empty - settled > 1) {
            uint256 middle = (settled + empty) / 2;
            if (rounds[middle] != 0) settled = middle;
            else empty = middle;
        }
        return uint32(settled);
    }

    /// @inheritdoc IConsumer
    function isNextRound(bytes32 queryHash, uint256 round) public view returns (bool) {
        mapping(uint256 => uint256) storage rounds = _rounds[queryHash];
        return round != 0 && rounds[round] == 0 && (round == 1 || rounds[round - 1] != 0);
    }

    /// @inheritdoc IERC165
    function supportsInterface(bytes4 interfaceId) external pure returns (bool) {
        return interfaceId == type(IReceiver).interfaceId || interfaceId == type(IVerifyMe).interfaceId
            || interfaceId == type(IERC165).interfaceId;
    }

    function _write(bytes32 queryHash, uint256 round, uint256 entry) private {
        (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected) = Entries.verdict(entry);
        if (answer == 0 || answer > ANSWER_UNVERIFIABLE) revert BadAnswer();
        if (confidence > 100) revert BadConfidence(confidence);
        _rounds[queryHash][round] = Entries.stamp(entry);
        emit ClaimVerified(queryHash, uint32(round), answer, confidence, modelCount, rejected);
    }

    /// @dev Chainlink's metadata is workflow id (32 bytes), name (10), owner (20) and report id (2).
    function _checkWorkflowOwner(bytes calldata metadata) private view {
        if (metadata.length < 62) revert BadMetadata();
        address owner = address(bytes20(metadata[42:62]));
        if (owner != workflowOwner) revert WrongWorkflowOwner(owner);
    }

    /// @dev With no round to go by, the same verdict under the same metadata is taken for a replay.
    function _admitOnce(bytes calldata metadata, bytes memory verdict) private {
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
