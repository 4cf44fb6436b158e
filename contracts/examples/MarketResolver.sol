// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface IRealityResults {
    function resultForOnceSettled(bytes32 questionId) external view returns (bytes32);
}

interface IConditionalTokenPayouts {
    function reportPayouts(bytes32 questionId, uint256[] calldata payouts) external;
}

/// @title Pays a yes-or-no market on Conditional Tokens by reality.eth's final answer
/// @notice Prepare the condition with this contract as its oracle, the id of a question on the `bool`
/// template, and two outcomes. The first is Yes and the second is No. Any other answer pays both alike.
contract MarketResolver {
    IRealityResults public immutable reality;
    IConditionalTokenPayouts public immutable tokens;

    constructor(IRealityResults reality_, IConditionalTokenPayouts tokens_) {
        reality = reality_;
        tokens = tokens_;
    }

    /// @notice Anyone may call this. It reverts until the question is final or, if that was answered too
    /// soon, until the one that reopens it is.
    function resolve(bytes32 questionId) external {
        uint256 answer = uint256(reality.resultForOnceSettled(questionId));
        uint256[] memory payouts = new uint256[](2);
        payouts[0] = answer == 0 ? 0 : 1;
        payouts[1] = answer == 1 ? 0 : 1;
        tokens.reportPayouts(questionId, payouts);
    }
}
