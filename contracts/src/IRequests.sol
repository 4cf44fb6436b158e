// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @notice Where a request or a poll stands. Everything after `Open` is final.
enum Status {
    None, // 0: no such request or poll
    Waiting, // 1: for `notBefore`, for the cooldown, or for an older poll of the claim to end
    Open, // 2: operators are voting
    Settled, // 3: there is a verdict
    Expired, // 4: no quorum within the voting window
    Deadlocked, // 5: the votes are split so that no quorum is possible
    Declined, // 6: a quorum found the text not UTF-8, not canonical or not a claim
    Cancelled // 7: the asker withdrew it while it was waiting
}

/// @notice The outcome of a request. The fields after `status` are zero unless it is `Settled`.
struct Result {
    Status status;
    uint8 answer;
    uint8 confidence;
    uint8 modelCount;
    bool rejected;
    uint32 round;
}

/// @title Implemented by an asker that wants a callback
interface IResultReceiver {
    /// @notice Called at most once, with a final result, and never from within `request` or `cancel`.
    /// @dev Check that the caller is the committee. A call that fails is not repeated: read `resultOf`.
    function onResult(uint256 requestId, Result calldata result) external;
}

/// @title Asks the committee
/// @notice Operators vote in polls. A claim has one open poll at a time, which all its askers share, and
/// a poll that reaches a quorum becomes the claim's next round.
interface IRequests {
    /// @notice A claim is 1 to 8,000 bytes.
    error BadClaimLength(uint256 length);
    /// @notice `notBefore` is in seconds, and at most ten years ahead.
    error NotBeforeTooLate(uint64 notBefore);
    /// @notice A callback gets at most 500,000 gas.
    error CallbackGasTooHigh(uint32 callbackGas);
    /// @notice Send the transaction again with more gas.
    error NotEnoughGasForCallback(uint256 requestId, uint32 callbackGas);
    /// @notice Only the asker can cancel, and only while the request is `Waiting`.
    error CannotCancel(uint256 requestId);
    error NothingToWithdraw();
    /// @notice The address is zero or refused the money. Name another.
    error TransferFailed(address to);

    event Requested(
        uint256 indexed requestId, bytes32 indexed queryHash, address indexed asker, uint64 notBefore, uint256 fee
    );
    /// @notice The request's fee was credited, and it left the pending list.
    event RequestClosed(uint256 indexed requestId, Status status, uint32 round);
    event CallbackMade(uint256 indexed requestId, bool succeeded);
    event Withdrawn(address indexed account, address to, uint256 amount);

    /// @notice Asks about a claim. The value sent is the fee, and may be zero.
    /// @dev A standing TRUE or FALSE that was opened at or after `notBefore` answers at once. Otherwise the
    /// request is bound to the first poll, open now or later, that opened at or after `notBefore`. A poll
    /// opens in this call if it can. A request made in the second half of a poll that then expires gets
    /// the next poll. The fee goes to the operators if the poll settles, and in all other cases to `refundOf`.
    /// @param claim Canonical text: NFC, no invisible format characters, single spaces, trimmed.
    /// @param notBefore Unix time. Zero accepts any standing verdict. For a new round, pass a time after
    /// the standing round's `openedAt`.
    /// @param callbackGas Gas for `onResult` on the sender, or zero for no callback.
    /// @return requestId Counts from 1.
    function request(string calldata claim, uint64 notBefore, uint32 callbackGas)
        external
        payable
        returns (uint256 requestId);

    /// @notice Does whatever is due for each request, and skips those with nothing due. Anyone may call it.
    /// A waiting request gets its poll opened. One with a final result, expiry included, is closed:
    /// its fee is credited and its callback made.
    /// @dev Reverts rather than give a callback less gas than it asked for.
    function advance(uint256[] calldata requestIds) external;

    /// @notice Withdraws the sender's waiting request. The fee goes to `refundOf`, and there is no callback.
    function cancel(uint256 requestId) external;

    /// @notice Sends all of the sender's refunds to `to`.
    function withdrawRefund(address payable to) external;

    /// @notice The request's outcome. It is right at all times, whether or not anyone has called `advance`.
    function resultOf(uint256 requestId) external view returns (Result memory);

    /// @notice Wei that the asker can withdraw.
    function refundOf(address asker) external view returns (uint256);
}
