// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "./ICommittee.sol";

/// @title EIP-712 struct hashes of votes
/// @dev Each is `keccak256(abi.encode(...))`, copied straight from calldata into scratch memory to save gas.
library VoteHash {
    bytes32 private constant VOTE_TYPEHASH = keccak256(
        "Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)"
    );
    bytes32 private constant VOTES_TYPEHASH = keccak256(
        "Votes(uint32 epoch,uint64 deadline,Vote[] votes)"
        "Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)"
    );

    function ofBatch(ICommittee.Vote[] calldata votes, uint256 epoch, uint256 deadline)
        internal
        pure
        returns (bytes32)
    {
        bytes32 typehash = VOTE_TYPEHASH;
        bytes32 votesHash;
        // A `Vote` is seven words, laid out in calldata as EIP-712 encodes them.
        assembly ("memory-safe") {
            let vote := mload(0x40)
            let hashes := add(vote, 0x100)
            mstore(vote, typehash)
            for { let i := 0 } lt(i, votes.length) { i := add(i, 1) } {
                calldatacopy(add(vote, 0x20), add(votes.offset, mul(i, 0xe0)), 0xe0)
                mstore(add(hashes, mul(i, 0x20)), keccak256(vote, 0x100))
            }
            votesHash := keccak256(hashes, mul(votes.length, 0x20))
        }
        return _envelope(epoch, deadline, votesHash);
    }

    /// @notice The hash of a batch that holds just the vote made of these two halves.
    function ofEndorsement(ICommittee.Motion calldata motion, ICommittee.Endorsement calldata endorsement)
        internal
        pure
        returns (bytes32)
    {
        bytes32 typehash = VOTE_TYPEHASH;
        bytes32 votesHash;
        // A `Motion` starts with a vote's first four words, and an `Endorsement` with its last three.
        assembly ("memory-safe") {
            let vote := mload(0x40)
            mstore(vote, typehash)
            calldatacopy(add(vote, 0x20), motion, 0x80)
            calldatacopy(add(vote, 0xa0), endorsement, 0x60)
            mstore(0, keccak256(vote, 0x100))
            votesHash := keccak256(0, 0x20)
        }
        return _envelope(motion.epoch, endorsement.deadline, votesHash);
    }

    function _envelope(uint256 epoch, uint256 deadline, bytes32 votesHash) private pure returns (bytes32 hash) {
        bytes32 typehash = VOTES_TYPEHASH;
        assembly ("memory-safe") {
            let free := mload(0x40)
            mstore(free, typehash)
            mstore(add(free, 0x20), epoch)
            mstore(add(free, 0x40), deadline)
            mstore(add(free, 0x60), votesHash)
            hash := keccak256(free, 0x80)
        }
    }
}
