// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IRequests, IResultReceiver, Result, Status} from "../src/IRequests.sol";
import "./Fixture.sol";

contract FeesTest is Fixture {
    address payable private constant WALLET = payable(address(0xbeef));

    function setUp() public {
        deploy(4, 0);
    }

    function testFuzz_aFeeIsSplitEquallyWhoeverVoted(uint64 fee) public {
        committee.request{value: uint256(fee) + 4}(CLAIM, 0, 0);
        agree(TRUE);
        for (uint256 key = 1; key <= 4; ++key) {
            vm.prank(vm.addr(key));
            committee.withdrawFees(1, WALLET);
            vm.assertEq(WALLET.balance, key * (fee / 4 + 1));
            vm.assertEq(committee.feesOf(1, vm.addr(key)), 0);
        }
        vm.assertEq(address(committee).balance, fee % 4);
    }

    function test_aFeeStaysWithTheEpochThatEarnedIt() public {
        committee.request(CLAIM, 0, 0);
        uint256 id = committee.request{value: 400}(CLAIM, 0, 0);
        agree(TRUE);
        changeOperators(5, 1);
        advance(id);
        vm.assertEq(committee.feesOf(1, vm.addr(5)) + committee.feesOf(2, vm.addr(5)), 0);
        vm.prank(vm.addr(1));
        committee.withdrawFees(1, WALLET);
        vm.assertEq(WALLET.balance, 100);
    }

    function test_aRefundIsPaidOnceAndSurvivesABadAddress() public {
        committee.cancel(committee.request{value: 100}(CLAIM, START + 1, 0));
        vm.expectPartialRevert(IRequests.TransferFailed.selector);
        committee.withdrawRefund(payable(address(consumer)));
        vm.expectPartialRevert(IRequests.TransferFailed.selector);
        committee.withdrawRefund(payable(0));
        committee.withdrawRefund(WALLET);
        vm.assertEq(WALLET.balance, 100);
        vm.expectRevert(IRequests.NothingToWithdraw.selector);
        committee.withdrawRefund(WALLET);
    }

    function test_aRecipientThatCallsBackIsPaidOnce() public {
        committee.request{value: 1000}(CLAIM, 0, 0);
        Asker asker = new Asker(committee, Asker.Habit.Reenter);
        uint256 id = asker.ask{value: 100}();
        skip(WINDOW + 1);
        advance(id);
        asker.collect();
        vm.assertEq(address(asker).balance, 100);
    }
}

contract CallbackTest is Fixture {
    function setUp() public {
        deploy(4, 0);
    }

    function settledFor(Asker.Habit habit) private returns (Asker asker, uint256 id) {
        asker = new Asker(committee, habit);
        id = asker.ask{value: 100}();
        agree(TRUE);
        vm.assertEq(asker.calls(), 0);
    }

    function test_theCallbackComesOnceWithTheResultStored() public {
        (Asker asker, uint256 id) = settledFor(Asker.Habit.Reenter);
        advance(id);
        advance(id);
        vm.assertEq(asker.calls(), 1);
        vm.assertEq(asker.answer(), TRUE);
        vm.assertEq(committee.feesOf(1, vm.addr(1)), 25);
    }

    function test_anAnswerAtOnceCallsBackOnlyAfterRequestHasReturned() public {
        settle(vote(1, 0, FALSE));
        Asker asker = new Asker(committee, Asker.Habit.Listen);
        uint256 id = asker.ask();
        vm.assertEq(asker.calls(), 0);
        advance(id);
        vm.assertEq(asker.answer(), FALSE);
    }

    function test_aCallbackThatFailsBlocksNothingAndCostsNoMoreThanItsCap() public {
        for (uint8 habit = uint8(Asker.Habit.Revert); habit <= uint8(Asker.Habit.Flood); ++habit) {
            deploy(4, 0);
            (, uint256 id) = settledFor(Asker.Habit(habit));
            vm.expectEmit();
            emit IRequests.CallbackMade(id, false);
            uint256 gasBefore = gasleft();
            advance(id);
            vm.assertGe(CALLBACK_GAS + 80_000, gasBefore - gasleft());
            vm.assertEq(committee.feesOf(1, vm.addr(1)), 25);
        }
    }

    function testFuzz_aRelayerCannotStarveTheCallback(uint16 seed) public {
        (Asker asker, uint256 id) = settledFor(Asker.Habit.Listen);
        uint256[] memory ids = new uint256[](1);
        ids[0] = id;
        try committee.advance{gas: CALLBACK_GAS + uint256(seed) * 2}(ids) {}
        catch {
            vm.assertEq(committee.pendingRequests(id, 1).length, 1);
            advance(id);
        }
        vm.assertGe(asker.gasGiven(), CALLBACK_GAS - 1000);
    }

    function test_tooLittleGasIsNamed() public {
        (, uint256 id) = settledFor(Asker.Habit.Listen);
        uint256[] memory ids = new uint256[](1);
        ids[0] = id;
        vm.expectPartialRevert(IRequests.NotEnoughGasForCallback.selector);
        committee.advance{gas: CALLBACK_GAS}(ids);
    }
}

uint32 constant CALLBACK_GAS = 500_000;

contract Asker is IResultReceiver {
    enum Habit {
        Listen,
        Reenter,
        Revert,
        Burn,
        Flood
    }

    IRequests private immutable committee;
    Habit private immutable habit;
    uint256 public calls;
    uint256 public answer;
    uint256 public gasGiven;

    constructor(IRequests committee_, Habit habit_) {
        (committee, habit) = (committee_, habit_);
    }

    receive() external payable {
        try committee.withdrawRefund(payable(this)) {} catch {}
    }

    function ask() external payable returns (uint256) {
        return committee.request{value: msg.value}(CLAIM, 0, CALLBACK_GAS);
    }

    function collect() external {
        committee.withdrawRefund(payable(this));
    }

    function onResult(uint256 id, Result calldata result) external {
        gasGiven = gasleft();
        require(habit != Habit.Revert);
        while (habit == Habit.Burn) ++calls;
        if (habit == Habit.Flood) {
            assembly {
                revert(0, 400000)
            }
        }
        require(committee.resultOf(id).answer == result.answer);
        (calls, answer) = (calls + 1, result.answer);
        if (habit == Habit.Reenter) {
            uint256[] memory ids = new uint256[](1);
            ids[0] = id;
            committee.advance(ids);
        }
    }
}
