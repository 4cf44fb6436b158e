// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {IRequests, IResultReceiver, Result, Status} from "../src/IRequests.sol";
import {ANSWER_FALSE, ANSWER_TRUE} from "../src/IVerifyMe.sol";

/// @title Holds money until one request says whether a claim came true
/// @notice TRUE pays the payee, and FALSE refunds the payer. Any other end (UNVERIFIABLE, `rejected`,
/// expiry, deadlock, declined text) says nothing of the claim: either party may then concede to the
/// other, and after the grace period the money goes back to the payer.
contract Escrow is IResultReceiver {
    enum State {
        Asked,
        Undecided,
        Awarded
    }

    error BadTerms();
    error NotAllowed();
    error TooEarly();

    event Undecided(Status status, bool rejected);
    event Awarded(address to);

    /// @dev The callback fills one new slot, which costs about 110,000 gas under the Amsterdam rules.
    uint32 private constant CALLBACK_GAS = 200_000;
    uint256 public constant GRACE_PERIOD = 7 days;

    IRequests public immutable committee;
    address public immutable payer;
    address public immutable payee;
    uint256 public immutable requestId;

    State public state;
    address public winner;
    uint64 public graceEndsAt;

    /// @param notBefore When the claim can first be judged. Asking now, for then, leaves neither party
    /// a choice of moment or of round.
    /// @param fee The part of the value sent that pays the committee. The rest is the deposit.
    constructor(IRequests committee_, address payee_, string memory claim, uint64 notBefore, uint256 fee) payable {
        if (payee_ == address(0) || msg.value <= fee || notBefore < block.timestamp) revert BadTerms();
        committee = committee_;
        payer = msg.sender;
        payee = payee_;
        requestId = committee_.request{value: fee}(claim, notBefore, CALLBACK_GAS);
    }

    /// @inheritdoc IResultReceiver
    function onResult(uint256 id, Result calldata result) external {
        if (msg.sender != address(committee) || id != requestId) revert NotAllowed();
        if (state == State.Asked) _decide(result);
    }

    /// @notice Anyone may move the escrow on, so that the money never depends on the callback.
    function resolve() external {
        if (state == State.Asked) _decide(committee.resultOf(requestId));
        else if (state == State.Awarded) revert NotAllowed();
        else if (block.timestamp < graceEndsAt) revert TooEarly();
        else _award(payer);
    }

    /// @notice Gives the deposit to the other party.
    function concede() external {
        if (state == State.Awarded || (msg.sender != payer && msg.sender != payee)) revert NotAllowed();
        _award(msg.sender == payer ? payee : payer);
    }

    /// @notice The winner collects the deposit.
    function withdraw(address payable to) external {
        if (msg.sender != winner || to == address(0)) revert NotAllowed();
        Address.sendValue(to, address(this).balance);
    }

    /// @notice The payer collects the fee of a request that closed with no verdict.
    function reclaimFee(address payable to) external {
        if (msg.sender != payer) revert NotAllowed();
        // Only a closed request is refunded, and operators need not close one that earned them nothing.
        uint256[] memory requestIds = new uint256[](1);
        requestIds[0] = requestId;
        committee.advance(requestIds);
        committee.withdrawRefund(to);
    }

    function _decide(Result memory result) private {
        if (result.status == Status.Waiting || result.status == Status.Open) revert TooEarly();
        if (result.answer == ANSWER_TRUE) {
            _award(payee);
        } else if (result.answer == ANSWER_FALSE) {
            _award(payer);
        } else {
            state = State.Undecided;
            graceEndsAt = uint64(block.timestamp + GRACE_PERIOD);
            emit Undecided(result.status, result.rejected);
        }
    }

    function _award(address to) private {
        state = State.Awarded;
        winner = to;
        emit Awarded(to);
    }
}
