// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

uint8 constant ANSWER_TRUE = 1;
uint8 constant ANSWER_FALSE = 2;
uint8 constant ANSWER_UNVERIFIABLE = 3;

/// @title Reads settled verdicts
/// @notice A claim is known by its query hash: the keccak-256 of its canonical text in UTF-8.
/// Rounds count from 1. A correction is a new round, and a settled round never changes.
interface IVerifyMe {
    /// @notice One round, which fills one storage slot. All zero if it was never settled.
    /// @param answer 1 TRUE, 2 FALSE, 3 UNVERIFIABLE.
    /// @param rejected The judges reached no verdict, as when they had no majority. The answer is then UNVERIFIABLE.
    /// @param openedAt When work on the round began. Zero behind Chainlink, which does not say.
    /// @param blockNumber The block whose logs hold `ClaimVerified` and the votes that settled it.
    /// @param epoch The operator set that voted. Zero behind Chainlink.
    /// @param poll The claim's poll that led to it, or zero if it was settled with no request.
    struct Round {
        uint8 answer;
        uint8 confidence;
        uint8 modelCount;
        bool rejected;
        uint48 settledAt;
        uint48 openedAt;
        uint64 blockNumber;
        uint32 epoch;
        uint32 poll;
    }

    /// @notice A round of the claim was settled.
    event ClaimVerified(
        bytes32 indexed queryHash, uint32 round, uint8 answer, uint8 confidence, uint8 modelCount, bool rejected
    );

    /// @notice The claim's standing verdict, which is its latest round.
    /// @return answer 0 never settled, 1 TRUE, 2 FALSE, 3 UNVERIFIABLE.
    function getVerdict(bytes32 queryHash)
        external
        view
        returns (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected, uint32 round, uint64 settledAt);

    /// @notice The verdict of one round, shaped as `getVerdict`. All zero if there is no such round.
    function getVerdictAt(bytes32 queryHash, uint32 wantedRound)
        external
        view
        returns (uint8 answer, uint8 confidence, uint8 modelCount, bool rejected, uint32 round, uint64 settledAt);

    /// @notice Everything that is stored about one round.
    function getRound(bytes32 queryHash, uint32 round) external view returns (Round memory);

    /// @notice How many rounds the claim has. The next round is this plus one.
    function latestRound(bytes32 queryHash) external view returns (uint32);
}
