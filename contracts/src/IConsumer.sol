// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC165} from "@openzeppelin/contracts/utils/introspection/IERC165.sol";
import {IReceiver} from "./IReceiver.sol";
import {IVerifyMe} from "./IVerifyMe.sol";

/// @title How verdicts get into the consumer
/// @notice It listens to one forwarder: the `Committee` that created it, which calls `record`, or
/// Chainlink's, which calls `onReport`. Its report is `abi.encode(bytes32 queryHash, string answer,
/// uint8 confidence, uint8 modelCount, bool rejected, uint32 round)`, or the same without the round.
interface IConsumer is IVerifyMe, IReceiver, IERC165 {
    /// @notice A Chainlink deployment needs both a forwarder and a workflow owner.
    error BadForwarder();
    error NotTheForwarder(address sender);
    error BadMetadata();
    error WrongWorkflowOwner(address owner);
    /// @notice A report with no round repeats an earlier one. To return to a verdict, add the round.
    error ReplayedReport();
    /// @notice The report names a round that is settled already, or that would leave a gap.
    error NotTheNextRound(uint32 round, uint32 next);
    /// @notice The answer is not TRUE, FALSE or UNVERIFIABLE, or a TRUE or FALSE is marked `rejected`.
    error BadAnswer();
    error BadConfidence(uint8 confidence);

    /// @notice The committee's way in: the report's fields and their round, with no string to build and parse.
    /// @param entry See `Entries`.
    /// @return written False, with nothing changed, unless `round` is the claim's next.
    function record(bytes32 queryHash, uint256 round, uint256 entry) external returns (bool written);

    /// @notice Whether `round` is `latestRound + 1`, in at most two reads.
    function isNextRound(bytes32 queryHash, uint256 round) external view returns (bool);

    function forwarder() external view returns (address);

    /// @notice Whose Chainlink workflows may report. Zero behind a `Committee`.
    function workflowOwner() external view returns (address);
}
