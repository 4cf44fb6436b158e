// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Ownable, Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";
import {Hashes} from "@openzeppelin/contracts/utils/cryptography/Hashes.sol";
import {IOperators} from "./IOperators.sol";

/// @title The committee's operator sets, and how they change
abstract contract Operators is IOperators, Ownable2Step {
    uint256 private constant MAX_OPERATORS = 31;
    uint256 private constant MAX_URL_BYTES = 256;

    struct OperatorSet {
        address[] operators;
        uint8 quorum;
    }

    /// @dev Repeats what it needs from the current set, so that checking a vote reads one slot.
    struct Member {
        uint32 epoch;
        uint8 seat; // counts from 1
        uint8 quorum;
        uint8 size;
    }

    /// @param hash The epoch, hashed with each operator in turn.
    struct Roster {
        bytes31 hash;
        uint8 quorum;
    }

    /// @inheritdoc IOperators
    uint32 public immutable governanceDelay;
    /// @inheritdoc IOperators
    mapping(address operator => string) public recordsUrl;

    /// @dev The set after the current one is the proposal.
    mapping(uint256 epoch => OperatorSet) internal _sets;
    /// @dev Holds the current operators and nobody else.
    mapping(address operator => Member) internal _members;
    /// @dev The current set in one slot, against which a whole list of signers can be checked.
    Roster internal _roster;

    /// @inheritdoc IOperators
    uint32 public epoch;
    uint64 private _proposalReadyAt;

    constructor(address owner_, address[] memory operators, uint8 quorum, uint32 governanceDelay_) Ownable(owner_) {
        governanceDelay = governanceDelay_;
        _writeNextSet(operators, quorum);
        _startNextEpoch();
    }

    /// @inheritdoc IOperators
    function proposeOperators(address[] calldata operators, uint8 quorum) external onlyOwner {
        quorum = _writeNextSet(operators, quorum);
        _proposalReadyAt = uint64(block.timestamp) + governanceDelay;
        emit OperatorsProposed(operators, quorum, _proposalReadyAt);
    }

    /// @inheritdoc IOperators
    function cancelProposal() external onlyOwner {
        if (_proposalReadyAt == 0) revert NoProposal();
        _proposalReadyAt = 0;
        emit ProposalCancelled();
    }

    /// @inheritdoc IOperators
    function applyProposal() external {
        if (_proposalReadyAt == 0) revert NoProposal();
        if (block.timestamp < _proposalReadyAt) revert ProposalNotReady(_proposalReadyAt);
        _proposalReadyAt = 0;
        _startNextEpoch();
    }

    /// @inheritdoc IOperators
    function publishRecordsUrl(string calldata url) external {
        bytes calldata characters = bytes(url);
        if (characters.length > MAX_URL_BYTES) revert BadUrl();
        for (uint256 i; i < characters.length; ++i) {
            if (characters[i] < "!" || characters[i] > "~") revert BadUrl();
        }
        recordsUrl[msg.sender] = url;
        emit RecordsUrlPublished(msg.sender, url);
    }

    /// @inheritdoc IOperators
    function getOperators(uint32 ofEpoch) external view returns (address[] memory operators, uint8 quorum) {
        if (ofEpoch <= epoch) (operators, quorum) = (_sets[ofEpoch].operators, _sets[ofEpoch].quorum);
    }

    /// @inheritdoc IOperators
    function getProposal() external view returns (address[] memory operators, uint8 quorum, uint64 readyAt) {
        readyAt = _proposalReadyAt;
        if (readyAt != 0) (operators, quorum) = (_sets[epoch + 1].operators, _sets[epoch + 1].quorum);
    }

    function _hashIn(bytes32 rosterHash, address operator) internal pure returns (bytes32) {
        return Hashes.efficientKeccak256(rosterHash, bytes32(uint256(uint160(operator))));
    }

    function _writeNextSet(address[] memory operators, uint8 quorum) private returns (uint8) {
        uint256 size = operators.length;
        if (size == 0 || size > MAX_OPERATORS) revert BadOperatorCount(size);
        if (quorum == 0) quorum = uint8(size - (size - 1) / 3);
        if (quorum <= size / 2 || quorum > size) revert BadQuorum(quorum, size);

        for (uint256 i; i < size; ++i) {
            if (operators[i] == address(0)) revert BadOperator(operators[i]);
            for (uint256 earlier; earlier < i; ++earlier) {
                if (operators[earlier] == operators[i]) revert BadOperator(operators[i]);
            }
        }
        _sets[epoch + 1] = OperatorSet(operators, quorum);
        return quorum;
    }

    function _startNextEpoch() private {
        address[] memory leaving = _sets[epoch].operators;
        for (uint256 i; i < leaving.length; ++i) {
            delete _members[leaving[i]];
        }
        OperatorSet memory set = _sets[++epoch];
        bytes32 hash = bytes32(uint256(epoch));
        for (uint8 i; i < set.operators.length; ++i) {
            _members[set.operators[i]] = Member(epoch, i + 1, set.quorum, uint8(set.operators.length));
            hash = _hashIn(hash, set.operators[i]);
        }
        _roster = Roster(bytes31(hash), set.quorum);
        emit EpochStarted(epoch, set.operators, set.quorum);
    }
}
