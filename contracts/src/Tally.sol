// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Arrays} from "@openzeppelin/contracts/utils/Arrays.sol";
import {CHOICE_DECLINE} from "./ICommittee.sol";

/// @notice A counted vote in 64 bits, so that four share a slot. From the top: block number (40 bits),
/// seat (8), confidence (8), model count (8).
type Mark is uint64;

/// @notice The votes on one round, in memory.
/// @param choices Three bits for each seat, seat 1 lowest; zero where it has not voted.
/// @param counts One byte for each choice.
/// @param length How many of `marks` are filled, in order of arrival.
struct Tally {
    uint256 choices;
    uint256 counts;
    uint256 length;
    Mark[] marks;
}

using Tallies for Tally global;
using Tallies for Mark global;

/// @dev Seats are 1 to 31 and choices 1 to 5, so none of the unchecked sums can wrap.
library Tallies {
    function mark(uint256 seatNumber, uint8 confidence, uint8 modelCount) internal view returns (Mark) {
        return Mark.wrap(uint64(block.number << 24 | seatNumber << 16 | uint256(confidence) << 8 | modelCount));
    }

    function seat(Mark self) internal pure returns (uint256) {
        return uint8(Mark.unwrap(self) >> 16);
    }

    function blockNumber(Mark self) internal pure returns (uint64) {
        return Mark.unwrap(self) >> 24;
    }

    function choiceAt(uint256 choices, uint256 seatNumber) internal pure returns (uint8) {
        unchecked {
            return uint8(choices >> 3 * (seatNumber - 1) & 7);
        }
    }

    function add(Tally memory self, Mark vote, uint256 choice) internal pure {
        unchecked {
            self.choices |= choice << 3 * (vote.seat() - 1);
            self.counts += uint256(1) << 8 * choice;
            self.marks[self.length++] = vote;
        }
    }

    function count(Tally memory self, uint256 choice) internal pure returns (uint256) {
        unchecked {
            return uint8(self.counts >> 8 * choice);
        }
    }

    /// @notice Whether no choice could reach the quorum, even with every missing vote.
    function isDeadlocked(Tally memory self, uint256 size, uint256 quorum) internal pure returns (bool) {
        unchecked {
            for (uint256 choice = 1; choice <= CHOICE_DECLINE; ++choice) {
                if (self.count(choice) + size - self.length >= quorum) return false;
            }
            return true;
        }
    }

    /// @notice The lower medians among the votes for `choice`, of which there must be one at least.
    function medians(Tally memory self, uint256 choice) internal pure returns (uint8 confidence, uint8 modelCount) {
        unchecked {
            uint256 agreeing = self.count(choice);
            uint256[] memory confidences = new uint256[](agreeing);
            uint256[] memory modelCounts = new uint256[](agreeing);
            uint256 found = 0;
            for (uint256 i; i < self.length; ++i) {
                Mark vote = self.marks[i];
                if (choiceAt(self.choices, vote.seat()) != choice) continue;
                confidences[found] = uint8(Mark.unwrap(vote) >> 8);
                modelCounts[found++] = uint8(Mark.unwrap(vote));
            }
            uint256 middle = (agreeing - 1) / 2;
            return (uint8(Arrays.sort(confidences)[middle]), uint8(Arrays.sort(modelCounts)[middle]));
        }
    }
}
