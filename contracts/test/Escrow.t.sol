// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Escrow} from "../examples/Escrow.sol";
import {Result, Status} from "../src/IRequests.sol";
import "./Fixture.sol";

contract EscrowTest is Fixture {
    address payable private constant PAYEE = payable(address(0xbeef));
    address payable private constant WALLET = payable(address(0xcafe));
    Escrow private escrow;
    uint256 private id;

    function setUp() public {
        deploy(4, 0);
        escrow = new Escrow{value: 1100}(committee, PAYEE, CLAIM, START + 4 days, 100);
        id = escrow.requestId();
        skip(4 days);
        advance(id);
    }

    function assertWonBy(address winner) private {
        vm.prank(winner);
        escrow.withdraw(WALLET);
        vm.assertEq(WALLET.balance, 1000);
    }

    function assertRefundedAfterGrace() private {
        advance(id);
        skip(7 days - 1);
        vm.expectRevert(Escrow.TooEarly.selector);
        escrow.resolve();
        skip(1);
        escrow.resolve();
        assertWonBy(address(this));
    }

    function test_truePaysThePayee() public {
        agree(TRUE);
        advance(id);
        vm.expectRevert(Escrow.NotAllowed.selector);
        escrow.withdraw(WALLET);
        assertWonBy(PAYEE);
    }

    function test_falseRefundsThePayerWithNoCallbackAndDespiteALaterRound() public {
        vm.expectRevert(Escrow.TooEarly.selector);
        escrow.resolve();
        agree(FALSE);
        settle(vote(2, 0, TRUE));
        escrow.resolve();
        advance(id);
        assertWonBy(address(this));
    }

    function test_unverifiableRefundsAfterTheGracePeriod() public {
        agree(UNVERIFIABLE);
        assertRefundedAfterGrace();
    }

    function test_rejectedRefundsAfterTheGracePeriod() public {
        agree(REJECTED);
        assertRefundedAfterGrace();
    }

    function test_expiryRefundsTheFeeAsWell() public {
        skip(WINDOW + 1);
        assertRefundedAfterGrace();
        escrow.reclaimFee(WALLET);
        vm.assertEq(WALLET.balance, 1100);
    }

    function test_theFeeComesBackThoughNoOperatorClosesTheRequest() public {
        skip(WINDOW + 1);
        escrow.reclaimFee(WALLET);
        vm.assertEq(WALLET.balance, 100);
    }

    function test_aConcessionIsFinal() public {
        escrow.concede();
        agree(FALSE);
        advance(id);
        vm.expectRevert(Escrow.NotAllowed.selector);
        escrow.resolve();
        vm.expectRevert(Escrow.NotAllowed.selector);
        vm.prank(PAYEE);
        escrow.concede();
        assertWonBy(PAYEE);
    }

    function test_strangersCanDoNothing() public {
        bytes[3] memory calls = [
            abi.encodeCall(escrow.onResult, (id, Result(Status.Settled, TRUE, 90, 3, false, 1))),
            abi.encodeCall(escrow.concede, ()),
            abi.encodeCall(escrow.reclaimFee, (WALLET))
        ];
        for (uint256 i; i < calls.length; ++i) {
            vm.prank(WALLET);
            (, bytes memory reply) = address(escrow).call(calls[i]);
            vm.assertEq(reply, abi.encodePacked(Escrow.NotAllowed.selector));
        }
    }

    function test_aTimeInThePastIsRefused() public {
        vm.expectRevert(Escrow.BadTerms.selector);
        new Escrow{value: 1100}(committee, PAYEE, CLAIM, START, 100);
    }
}
