// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @title Who sits on the committee
/// @notice Each operator set is an epoch, counted from 1. The owner (OpenZeppelin's `Ownable2Step`:
/// `owner`, `pendingOwner`, `transferOwnership`, `acceptOwnership`, `renounceOwnership`) can propose the
/// next set, and nothing else.
interface IOperators {
    /// @notice A committee has 1 to 31 operators.
    error BadOperatorCount(uint256 count);
    /// @notice The address is zero, or is listed twice.
    error BadOperator(address operator);
    /// @notice The quorum must be more than half of the operators, and at most all of them.
    error BadQuorum(uint256 quorum, uint256 operators);
    error NoProposal();
    error ProposalNotReady(uint64 readyAt);
    /// @notice A URL is at most 256 visible ASCII characters.
    error BadUrl();

    event OperatorsProposed(address[] operators, uint8 quorum, uint64 readyAt);
    event ProposalCancelled();
    event EpochStarted(uint32 indexed epoch, address[] operators, uint8 quorum);
    event RecordsUrlPublished(address indexed operator, string url);

    /// @notice Owner only. Proposes the whole next set. It replaces any earlier proposal and restarts the delay.
    /// @param quorum Zero picks the default, n - floor((n - 1) / 3).
    function proposeOperators(address[] calldata operators, uint8 quorum) external;

    /// @notice Owner only. Withdraws the proposal.
    function cancelProposal() external;

    /// @notice Anyone may start the proposed epoch once its delay has passed. Open polls keep their
    /// deadline and lose their votes. Fees of earlier epochs stay with those epochs' operators.
    function applyProposal() external;

    /// @notice Says where the sender serves its records. An empty URL withdraws it.
    /// @dev Open to any address, so that a former operator can still move its records.
    function publishRecordsUrl(string calldata url) external;

    /// @notice The current epoch.
    function epoch() external view returns (uint32);

    /// @notice The operators and quorum of any epoch so far.
    function getOperators(uint32 ofEpoch) external view returns (address[] memory operators, uint8 quorum);

    /// @notice The proposed set. `readyAt` is zero if there is none.
    function getProposal() external view returns (address[] memory operators, uint8 quorum, uint64 readyAt);

    /// @notice Seconds from a proposal until it can be applied. Fixed at deployment.
    function governanceDelay() external view returns (uint32);

    function recordsUrl(address operator) external view returns (string memory);
}
