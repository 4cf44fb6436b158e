// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {SafeCast} from "@openzeppelin/contracts/utils/math/SafeCast.sol";
import {Fees} from "./Fees.sol";
import {ICommittee} from "./ICommittee.sol";
import {IRequests, IResultReceiver, Result, Status} from "./IRequests.sol";
import {ANSWER_FALSE, ANSWER_TRUE, IVerifyMe} from "./IVerifyMe.sol";
import {Polls} from "./Polls.sol";

/// @title Requests, from asking to the callback
/// @dev A poll keeps no list of its askers. Each request finds its own poll, so settling costs the same
/// however many have asked.
abstract contract Requests is Polls, Fees {
    uint256 private constant MAX_CLAIM_BYTES = 8000; // 2,000 characters of UTF-8
    uint256 private constant MAX_WAIT = 3653 days;
    uint256 private constant MAX_CALLBACK_GAS = 500_000;
    uint256 private constant CALL_OVERHEAD_GAS = 10_000;

    struct Request {
        bytes32 queryHash;
        address asker;
        uint96 fee;
        uint40 askedAt;
        uint40 notBefore;
        uint32 callbackGas;
        uint32 earliestPoll; // the first that had not ended when it was asked
        uint32 standingRound; // set if a standing verdict answered at once
        bool cancelled;
    }

    /// @inheritdoc ICommittee
    uint256 public requestCount;

    mapping(uint256 requestId => Request) private _requests;
    /// @dev One bit for each request that is not closed yet.
    mapping(uint256 word => uint256) private _pending;

    /// @inheritdoc IRequests
    function request(string calldata claim, uint64 notBefore, uint32 callbackGas)
        external
        payable
        returns (uint256 requestId)
    {
        if (bytes(claim).length == 0 || bytes(claim).length > MAX_CLAIM_BYTES) {
            revert BadClaimLength(bytes(claim).length);
        }
        if (notBefore > block.timestamp + MAX_WAIT) revert NotBeforeTooLate(notBefore);
        if (callbackGas > MAX_CALLBACK_GAS) revert CallbackGasTooHigh(callbackGas);

        requestId = ++requestCount;
        bytes32 queryHash = keccak256(bytes(claim));
        Claim storage asked = _claims[queryHash];
        if (asked.latestRequestId == 0) asked.text = bytes(claim);
        asked.latestRequestId = uint64(requestId);
        uint32 standingRound = _freshRound(queryHash, notBefore);
        _requests[requestId] = Request({
            queryHash: queryHash,
            asker: msg.sender,
            fee: SafeCast.toUint96(msg.value),
            askedAt: uint40(block.timestamp),
            notBefore: uint40(notBefore),
            callbackGas: callbackGas,
            earliestPoll: asked.latestPoll + (_statusOf(asked.polls[asked.latestPoll]) == Status.Open ? 0 : 1),
            standingRound: standingRound,
            cancelled: false
        });
        _pending[requestId / 256] |= _bit(requestId);
        emit Requested(requestId, queryHash, msg.sender, notBefore, msg.value);

        // The asker does not know its id yet, so a callback has to wait for `advance`.
        if (standingRound == 0 || callbackGas == 0) _advance(requestId);
    }

    /// @inheritdoc IRequests
    function advance(uint256[] calldata requestIds) external {
        for (uint256 i; i < requestIds.length; ++i) {
            _advance(requestIds[i]);
        }
    }

    /// @inheritdoc IRequests
    function cancel(uint256 requestId) external {
        Request storage asked = _requests[requestId];
        (Status status,,) = _resolve(asked);
        if (msg.sender != asked.asker || status != Status.Waiting) revert CannotCancel(requestId);
        asked.cancelled = true;
        _close(requestId, Status.Cancelled, 0, 0);
    }

    /// @inheritdoc IRequests
    function resultOf(uint256 requestId) public view returns (Result memory result) {
        Request storage asked = _requests[requestId];
        (result.status,, result.round) = _resolve(asked);
        if (result.status == Status.Settled) {
            (result.answer, result.confidence, result.modelCount, result.rejected,,) =
                _consumer.getVerdictAt(asked.queryHash, result.round);
        }
    }

    /// @inheritdoc ICommittee
    function getRequest(uint256 requestId) external view returns (RequestView memory shown) {
        Request storage asked = _requests[requestId];
        Claim storage claim = _claims[asked.queryHash];
        (shown.queryHash, shown.claim, shown.asker) = (asked.queryHash, claim.text, asked.asker);
        (shown.fee, shown.notBefore, shown.callbackGas) = (asked.fee, asked.notBefore, asked.callbackGas);
        (shown.status, shown.poll, shown.round) = _resolve(asked);
        if (shown.poll != 0) shown.deadline = _deadlineOf(claim.polls[shown.poll]);

        if (shown.status == Status.Open) {
            shown.round = _consumer.latestRound(asked.queryHash) + 1;
            shown.dueAt = shown.deadline + 1;
        } else if (shown.status == Status.Waiting) {
            shown.dueAt = uint64(_opensAt(asked));
        } else if (_isPending(requestId)) {
            shown.dueAt = asked.askedAt;
        }
    }

    /// @inheritdoc ICommittee
    function pendingRequests(uint256 firstId, uint256 count) external view returns (uint256[] memory requestIds) {
        uint256 end = Math.min(Math.saturatingAdd(firstId, count), requestCount + 1);
        requestIds = new uint256[](Math.saturatingSub(end, firstId));
        uint256 found = 0;
        for (uint256 id = firstId; id < end; ++id) {
            uint256 rest = _pending[id / 256] >> id % 256;
            if (rest == 0) id |= 255;
            else if (rest & 1 == 1) requestIds[found++] = id;
        }
        assembly ("memory-safe") {
            mstore(requestIds, found)
        }
    }

    /// @dev Spares the usual request, which opened its poll and wants no callback, a transaction of its own.
    function _closeOpener(bytes32 queryHash) internal {
        uint256 openerId = _claims[queryHash].openerId;
        if (_requests[openerId].callbackGas == 0) _advance(openerId);
    }

    function _advance(uint256 requestId) private {
        if (!_isPending(requestId)) return;
        Request storage asked = _requests[requestId];
        (Status status, uint32 poll, uint32 round) = _resolve(asked);
        if (status == Status.Waiting) {
            if (block.timestamp >= _opensAt(asked)) _openPoll(asked.queryHash, requestId);
        } else if (status != Status.Open) {
            _close(requestId, status, poll, round);
            if (asked.callbackGas != 0) _callBack(requestId, asked.asker, asked.callbackGas);
        }
    }

    function _close(uint256 requestId, Status status, uint32 poll, uint32 round) private {
        Request storage asked = _requests[requestId];
        _pending[requestId / 256] &= ~_bit(requestId);
        if (status == Status.Settled && poll != 0) _earned[_claims[asked.queryHash].polls[poll].epoch] += asked.fee;
        else refundOf[asked.asker] += asked.fee;
        emit RequestClosed(requestId, status, round);
    }

    function _callBack(uint256 requestId, address asker, uint32 callbackGas) private {
        bytes memory data = abi.encodeCall(IResultReceiver.onResult, (requestId, resultOf(requestId)));
        // A call is given at most 63/64 of the gas that is left (EIP-150).
        if (gasleft() < uint256(callbackGas) * 64 / 63 + CALL_OVERHEAD_GAS) {
            revert NotEnoughGasForCallback(requestId, callbackGas);
        }
        bool succeeded;
        // Solidity's own call would copy the reply, whose size the asker chooses, at the relayer's cost.
        assembly ("memory-safe") {
            succeeded := call(callbackGas, asker, 0, add(data, 32), mload(data), 0, 0)
        }
        emit CallbackMade(requestId, succeeded);
    }

    /// @dev Polls open in order of time and an ended poll never changes, so neither does a final result.
    /// @return status Where the request stands.
    /// @return number Its poll, or zero.
    /// @return round The round that answered it, or zero.
    function _resolve(Request storage asked) private view returns (Status status, uint32 number, uint32 round) {
        if (asked.asker == address(0)) return (Status.None, 0, 0);
        if (asked.cancelled) return (Status.Cancelled, 0, 0);
        if (asked.standingRound != 0) return (Status.Settled, 0, asked.standingRound);

        Claim storage claim = _claims[asked.queryHash];
        number = _firstPollSince(claim, asked.earliestPoll, asked.notBefore);
        Poll storage poll = claim.polls[number];
        // Otherwise anyone could make a request expire, by having an unpaid poll run out just after it is made.
        if (_statusOf(poll) == Status.Expired && asked.askedAt > poll.openedAt + votingWindow / 2) {
            poll = claim.polls[++number];
        }
        status = _statusOf(poll);
        if (status == Status.None) return (Status.Waiting, 0, 0);
        if (status == Status.Settled) round = poll.round;
    }

    /// @dev The standing round, if it is TRUE or FALSE and was opened at or after `notBefore`; or else zero.
    function _freshRound(bytes32 queryHash, uint64 notBefore) private view returns (uint32) {
        uint32 round = _consumer.latestRound(queryHash);
        IVerifyMe.Round memory standing = _consumer.getRound(queryHash, round);
        bool decided = standing.answer == ANSWER_TRUE || standing.answer == ANSWER_FALSE;
        return decided && standing.openedAt >= notBefore ? round : 0;
    }

    function _opensAt(Request storage asked) private view returns (uint256) {
        return Math.max(Math.max(asked.askedAt, asked.notBefore), _nextPollAt(asked.queryHash));
    }

    function _isPending(uint256 requestId) private view returns (bool) {
        return _pending[requestId / 256] & _bit(requestId) != 0;
    }

    function _bit(uint256 requestId) private pure returns (uint256) {
        return uint256(1) << requestId % 256;
    }
}
