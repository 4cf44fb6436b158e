// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {CHOICE_DECLINE} from "./ICommittee.sol";

/// @notice Who chose what: three bits for each seat, seat 1 lowest, and zero where it has not voted.
type Tally is uint96;

/// @notice Up to 31 bytes in falling order, largest lowest, for taking a median with no memory.
type Sample is uint256;

using Tallies for Tally global;
using Samples for Sample global;

/// @dev Seats are 1 to 31 and choices 1 to 5, so none of the unchecked sums can wrap.
library Tallies {
    uint256 private constant LOW_BIT_OF_EACH_SEAT = (uint256(1) << 93) / 7;

    function choiceAt(Tally self, uint256 seat) internal pure returns (uint8) {
        unchecked {
            return uint8(Tally.unwrap(self) >> 3 * (seat - 1) & 7);
        }
    }

    /// @dev The seat must be empty.
    function add(Tally self, uint256 seat, uint256 choice) internal pure returns (Tally) {
        unchecked {
            return Tally.wrap(Tally.unwrap(self) | uint96(choice << 3 * (seat - 1)));
        }
    }

    function count(Tally self, uint256 choice) internal pure returns (uint256 votes) {
        unchecked {
            uint256 differing = Tally.unwrap(self) ^ choice * LOW_BIT_OF_EACH_SEAT;
            uint256 matching = ~(differing | differing >> 1 | differing >> 2) & LOW_BIT_OF_EACH_SEAT;
            for (; matching != 0; matching &= matching - 1) {
                ++votes;
            }
        }
    }

    /// @notice Whether no choice could reach the quorum, even with all the `missing` votes.
    function isDeadlocked(Tally self, uint256 missing, uint256 quorum) internal pure returns (bool) {
        for (uint256 choice = 1; choice <= CHOICE_DECLINE; ++choice) {
            if (self.count(choice) + missing >= quorum) return false;
        }
        return true;
    }
}

library Samples {
    function add(Sample self, uint256 value) internal pure returns (Sample) {
        unchecked {
            uint256 values = Sample.unwrap(self);
            uint256 shift = 0;
            while (values >> shift & 0xff > value) shift += 8;
            uint256 smaller = values >> shift << shift;
            return Sample.wrap(smaller << 8 | value << shift | values ^ smaller);
        }
    }

    /// @param size How many values were added.
    function lowerMedian(Sample self, uint256 size) internal pure returns (uint8) {
        return uint8(Sample.unwrap(self) >> (size >> 1 << 3));
    }
}
