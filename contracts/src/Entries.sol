// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {CHOICE_REJECTED} from "./ICommittee.sol";
import {ANSWER_UNVERIFIABLE, IVerifyMe} from "./IVerifyMe.sol";

/// @title A round in one word, as the committee sends it and the consumer stores it
/// @dev From the lowest bit: choice (8), confidence (8), model count (8), openedAt (48), epoch (32),
/// poll (32), settledAt (48), block number (64).
library Entries {
    /// @dev Each value must fit its field.
    function pack(uint256 choice, uint256 confidence, uint256 modelCount, uint256 openedAt, uint256 epoch, uint256 poll)
        internal
        pure
        returns (uint256)
    {
        return choice | confidence << 8 | modelCount << 16 | openedAt << 24 | epoch << 72 | poll << 104;
    }

    function stamp(uint256 entry) internal view returns (uint256) {
        return entry | block.timestamp << 136 | block.number << 184;
    }

    function verdict(uint256 entry)
        internal
        pure
        returns (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected)
    {
        rejected = uint8(entry) == CHOICE_REJECTED;
        return (rejected ? ANSWER_UNVERIFIABLE : uint8(entry), uint8(entry >> 8), uint8(entry >> 16), rejected);
    }

    function unpack(uint256 entry) internal pure returns (IVerifyMe.Round memory round) {
        (round.answer, round.confidence, round.modelCount, round.rejected) = verdict(entry);
        round.openedAt = uint48(entry >> 24);
        round.epoch = uint32(entry >> 72);
        round.poll = uint32(entry >> 104);
        round.settledAt = uint48(entry >> 136);
        round.blockNumber = uint64(entry >> 184);
    }
}
