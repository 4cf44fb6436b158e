// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ChallengeEscrow} from "../examples/ChallengeEscrow.sol";
import "./Fixture.sol";

contract ChallengeEscrowTest is Fixture {
    address private constant PAYEE = address(0xbeef);
    address payable private constant WALLET = payable(address(0xcafe));
    uint32 private constant PERIOD = 2 days;
    ChallengeEscrow private escrow;

    function setUp() public {
        deploy(4, 0);
        escrow = new ChallengeEscrow{value: 1100}(committee, PAYEE, CLAIM, START + 4 days, 100, PERIOD);
        skip(4 days);
        advance(escrow.requestId());
    }

    function challenge(uint8 choice) private {
        committee.request(CLAIM, uint64(block.timestamp), 0);
        agree(choice);
    }

    function assertRefused(address party, bytes4 selector) private {
        vm.expectRevert(selector);
        vm.prank(party);
        escrow.withdraw(WALLET);
    }

    function assertWonBy(address winner) private {
        assertRefused(winner == PAYEE ? address(this) : PAYEE, ChallengeEscrow.NotAllowed.selector);
        vm.prank(winner);
        escrow.withdraw(WALLET);
        vm.assertEq(WALLET.balance, 1000);
    }

    function assertWonAfter(uint256 time, address winner) private {
        skip(time - 1);
        assertRefused(winner, ChallengeEscrow.TooEarly.selector);
        skip(1);
        assertWonBy(winner);
    }

    function test_anUnchallengedVerdictPaysOnlyAfterThePeriod() public {
        assertRefused(address(this), ChallengeEscrow.TooEarly.selector);
        agree(TRUE);
        assertWonAfter(PERIOD, PAYEE);
    }

    function test_aCorrectionInTheLastSecondWinsAndRestartsThePeriod() public {
        agree(TRUE);
        skip(PERIOD - 1);
        challenge(FALSE);
        assertWonAfter(PERIOD, address(this));
    }

    function test_aCorrectionCanItselfBeCorrected() public {
        agree(TRUE);
        skip(PERIOD - 1);
        challenge(UNVERIFIABLE);
        skip(PERIOD - 1);
        challenge(TRUE);
        assertWonAfter(PERIOD, PAYEE);
    }

    function test_aLateCorrectionChangesNothingThoughNobodyHasWithdrawn() public {
        agree(TRUE);
        skip(PERIOD);
        challenge(FALSE);
        assertWonBy(PAYEE);
    }

    function test_aFailedChallengeDelaysNothing() public {
        agree(TRUE);
        skip(COOLDOWN);
        challenge(TRUE);
        skip(COOLDOWN);
        challenge(REJECTED);
        assertWonAfter(PERIOD - 2 * COOLDOWN, PAYEE);
    }

    function test_afterAnExpiryThePayeeCanStillGetAVerdict() public {
        skip(WINDOW + 1);
        challenge(TRUE);
        assertWonAfter(PERIOD, PAYEE);
    }

    function test_anExpiryRefundsTheDepositAndTheFeeWithNoOperatorsHelp() public {
        assertWonAfter(WINDOW + PERIOD, address(this));
        escrow.reclaimFee(WALLET);
        vm.assertEq(WALLET.balance, 1100);
    }

    function test_aRoundFromBeforeTheAgreedTimeDoesNotCount() public {
        agree(TRUE);
        escrow = new ChallengeEscrow{value: 1100}(committee, PAYEE, CLAIM, START + 5 days, 100, PERIOD);
        skip(1 days);
        advance(escrow.requestId());
        assertWonAfter(WINDOW + PERIOD, address(this));
    }

    function test_aConcessionPaysAtOnceAndIsFinal() public {
        escrow.concede();
        vm.expectRevert(ChallengeEscrow.NotAllowed.selector);
        vm.prank(PAYEE);
        escrow.concede();
        assertWonBy(PAYEE);
    }

    function test_strangersCanDoNothing() public {
        vm.expectRevert(ChallengeEscrow.NotAllowed.selector);
        vm.prank(WALLET);
        escrow.concede();
        vm.expectRevert(ChallengeEscrow.NotAllowed.selector);
        vm.prank(WALLET);
        escrow.reclaimFee(WALLET);
    }

    function test_aTimeInThePastOrAPeriodTooShortForAChallengeIsRefused() public {
        vm.expectRevert(ChallengeEscrow.BadTerms.selector);
        new ChallengeEscrow{value: 1100}(committee, PAYEE, CLAIM, START, 100, PERIOD);
        vm.expectRevert(ChallengeEscrow.BadTerms.selector);
        new ChallengeEscrow{value: 1100}(committee, PAYEE, CLAIM, START + 5 days, 100, COOLDOWN + WINDOW);
    }
}
