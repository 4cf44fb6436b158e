// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @title What a Chainlink forwarder calls (ERC-165 id 0x805f2132)
interface IReceiver {
    /// @param metadata Says where the report comes from. Its layout is the forwarder's.
    /// @param report `abi.encode(bytes32 queryHash, string answer, uint8 confidence, uint8 modelCount, bool rejected)`.
    function onReport(bytes calldata metadata, bytes calldata report) external;
}
