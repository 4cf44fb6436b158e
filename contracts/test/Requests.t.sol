// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "../src/ICommittee.sol";
import {IRequests, Status} from "../src/IRequests.sol";
import "./Fixture.sol";

contract RequestsTest is Fixture {
    function setUp() public {
        deploy(4, 0);
    }

    function ask(uint256 notBefore) private returns (uint256) {
        return committee.request{value: 100}(CLAIM, uint64(notBefore), 0);
    }

    function pending() private view returns (uint256[] memory) {
        return committee.pendingRequests(0, type(uint256).max);
    }

    function test_aRequestIsReadableById() public {
        uint256 id = ask(7);
        ICommittee.RequestView memory expected = ICommittee.RequestView(
            QUERY, bytes(CLAIM), address(this), 100, 7, 0, Status.Open, 1, 1, START + WINDOW, START + WINDOW + 1
        );
        vm.assertEq(abi.encode(committee.getRequest(id)), abi.encode(expected));
        agree(TRUE);
        (expected.status, expected.dueAt) = (Status.Settled, 0);
        vm.assertEq(abi.encode(committee.getRequest(id)), abi.encode(expected));
    }

    function test_unknownIdsAreEmptyAndHarmless() public {
        advance(9);
        ICommittee.RequestView memory noRequest;
        vm.assertEq(abi.encode(committee.getRequest(9)), abi.encode(noRequest));
        ICommittee.PollView memory noPoll;
        vm.assertEq(abi.encode(committee.getPoll(QUERY, 1)), abi.encode(noPoll));
        vm.assertEq(committee.pendingRequests(50, 10).length, 0);
    }

    function test_badRequestsAreRefused() public {
        vm.expectPartialRevert(IRequests.BadClaimLength.selector);
        committee.request("", 0, 0);
        vm.expectPartialRevert(IRequests.BadClaimLength.selector);
        committee.request(string(new bytes(8001)), 0, 0);
        vm.expectPartialRevert(IRequests.NotBeforeTooLate.selector);
        committee.request(CLAIM, START * 1000, 0);
        vm.expectPartialRevert(IRequests.CallbackGasTooHigh.selector);
        committee.request(CLAIM, 0, 500_001);
    }

    function test_askersOfOneClaimShareARound() public {
        uint256 first = ask(0);
        skip(60);
        uint256 second = ask(START);
        agree(TRUE);
        vm.assertEq(abi.encode(committee.resultOf(first)), abi.encode(committee.resultOf(second)));
        vm.assertEq(committee.getRequest(second).dueAt, START + 60);
        advance(second);
        vm.assertEq(pending().length, 0);
        vm.assertEq(committee.feesOf(1, vm.addr(1)), 50);
    }

    function test_aFreshStandingVerdictAnswersAtOnceAndForFree() public {
        settle(vote(1, 0, FALSE));
        skip(1 days);
        uint256 id = ask(START);
        settle(vote(2, 0, TRUE));
        vm.assertEq(abi.encode(committee.resultOf(id)), abi.encode(Status.Settled, FALSE, 90, 3, false, 1));
        vm.assertEq(committee.refundOf(address(this)), 100);
        vm.assertEq(pending().length, 0);
    }

    function test_mondaysFalseDoesNotAnswerFridaysQuestion() public {
        uint256 friday = ask(START + 4 days);
        uint256 monday = ask(0);
        agree(FALSE);
        advance(friday);
        assertStatus(friday, Status.Waiting);
        vm.assertEq(committee.getRequest(friday).dueAt, START + 4 days);
        skip(4 days);
        advance(friday);
        agree(TRUE);
        vm.assertEq(committee.resultOf(monday).answer, FALSE);
        vm.assertEq(committee.resultOf(friday).answer, TRUE);
    }

    function test_aPollOpenedTooEarlyDoesNotAnswerEvenIfItSettlesLater() public {
        ask(0);
        skip(10);
        uint256 id = ask(START + 1);
        assertStatus(id, Status.Waiting);
        agree(TRUE);
        assertStatus(id, Status.Waiting);
    }

    function testFuzz_aRequestNobodyAdvancedGetsTheFirstRoundSinceItsTime(uint32 wait) public {
        wait = wait % (6 * COOLDOWN) + 1;
        uint256 id = ask(START + wait);
        for (uint256 i; i < 7; ++i) {
            ask(block.timestamp);
            agree(uint8(i % 3 + 1));
            skip(COOLDOWN);
        }
        vm.assertEq(committee.resultOf(id).round, (wait + COOLDOWN - 1) / COOLDOWN + 1);
    }

    function test_askingAgainWaitsForTheCooldown() public {
        ask(0);
        agree(UNVERIFIABLE);
        uint256 again = ask(0);
        vm.assertEq(committee.getRequest(again).dueAt, START + COOLDOWN);
        skip(COOLDOWN - 1);
        advance(again);
        assertStatus(again, Status.Waiting);
        skip(1);
        advance(again);
        assertStatus(again, Status.Open);
    }

    function test_aDeadlockStartsTheCooldownToo() public {
        ask(0);
        split();
        vm.assertEq(committee.refundOf(address(this)), 100);
        vm.assertEq(committee.getRequest(ask(0)).dueAt, START + COOLDOWN);
    }

    function test_theCooldownCannotBlockAQuorumsCorrection() public {
        ask(0);
        agree(TRUE);
        settle(vote(2, 0, FALSE));
        vm.assertEq(committee.resultOf(ask(0)).answer, FALSE);
    }

    function test_anyoneMayCloseAnExpiredRequestOnce() public {
        uint256 id = ask(0);
        advance(id);
        skip(WINDOW + 1);
        vm.expectEmit();
        emit IRequests.RequestClosed(id, Status.Expired, 0);
        vm.prank(address(0xbeef));
        advance(id);
        advance(id);
        vm.assertEq(committee.refundOf(address(this)), 100);
    }

    function test_aDustPollAboutToExpireCannotTakeALaterRequestWithIt() public {
        committee.request(CLAIM, 0, 0);
        skip(WINDOW / 2);
        uint256 early = ask(0);
        skip(1);
        uint256 late = ask(0);
        skip(WINDOW / 2);
        assertStatus(early, Status.Expired);
        advance(late);
        agree(TRUE);
        assertStatus(late, Status.Settled);
        assertStatus(early, Status.Expired);
    }

    function test_textThatIsNotUtf8IsReadableAndCanBeDeclined() public {
        bytes memory text = hex"fffe00";
        uint256 id = committee.request{value: 100}(string(text), 0, 0);
        vm.assertEq(committee.getRequest(id).claim, text);
        ICommittee.Vote memory decline = ICommittee.Vote(keccak256(text), 1, 1, DECLINE, 0, 0, 0);
        for (uint256 key = 1; key <= 3; ++key) {
            cast(key, decline);
        }
        assertStatus(id, Status.Declined);
        vm.assertEq(consumer.latestRound(keccak256(text)), 0);
        vm.assertEq(committee.refundOf(address(this)), 100);
        vm.assertEq(pending().length, 0);
    }

    function test_onlyTheAskerCancelsAndOnlyWhileWaiting() public {
        uint256 id = ask(START + 1);
        vm.expectPartialRevert(IRequests.CannotCancel.selector);
        vm.prank(address(0xbeef));
        committee.cancel(id);
        committee.cancel(id);
        vm.expectPartialRevert(IRequests.CannotCancel.selector);
        committee.cancel(id);

        skip(1);
        uint256 open = ask(0);
        vm.expectPartialRevert(IRequests.CannotCancel.selector);
        committee.cancel(open);
        agree(TRUE);
        assertStatus(id, Status.Cancelled);
        vm.assertEq(committee.refundOf(address(this)), 100);
    }

    function test_hundredsOfAskersAddNothingToSettlementAndArePagedById() public {
        for (uint256 i; i < 600; ++i) {
            ask(0);
        }
        uint256 gasBefore = gasleft();
        agree(TRUE);
        vm.assertGe(500_000, gasBefore - gasleft());
        for (uint256 id = 1; id <= 600; ++id) {
            if (id != 255 && id != 512 && id != 600) advance(id);
        }
        vm.assertEq(abi.encodePacked(pending()), abi.encode(255, 512, 600));
        vm.assertEq(abi.encodePacked(committee.pendingRequests(256, 344)), abi.encode(512));
    }
}
