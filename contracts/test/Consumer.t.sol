// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {KeystoneForwarder} from "@chainlink/keystone/KeystoneForwarder.sol";
import {IConsumer} from "../src/IConsumer.sol";
import {IVerifyMe} from "../src/IVerifyMe.sol";
import "./Fixture.sol";

string constant CONSUMER = "VerifyMeConsumer.sol:VerifyMeConsumer";

contract ConsumerTest is Fixture {
    function setUp() public {
        deploy(1, 0);
    }

    function test_notEvenTheCommitteesOwnerCanWrite() public {
        vm.expectPartialRevert(IConsumer.NotTheForwarder.selector);
        consumer.record(QUERY, 1, TRUE);
        vm.expectPartialRevert(IConsumer.NotTheForwarder.selector);
        consumer.onReport(new bytes(64), abi.encode(QUERY, "TRUE", 90, 3, false));
    }

    function test_itChecksEvenItsCommitteesAnswer() public {
        for (uint256 choice; choice <= DECLINE; choice += DECLINE) {
            vm.expectRevert(IConsumer.BadAnswer.selector);
            vm.prank(address(committee));
            consumer.record(QUERY, 1, choice);
        }
    }

    function testFuzz_everyRoundStaysReadableAndTheLastStands(uint8 seed) public {
        uint32 rounds = seed % 20;
        for (uint32 round = 1; round <= rounds; ++round) {
            skip(1);
            cast(1, vote(round, 0, uint8(round % 3 + 1)));
        }
        for (uint32 round; round <= rounds + 1; ++round) {
            (, bytes memory read) = address(consumer).staticcall(abi.encodeCall(IVerifyMe.getVerdictAt, (QUERY, round)));
            bool exists = round != 0 && round <= rounds;
            vm.assertEq(read, exists ? abi.encode(round % 3 + 1, 90, 3, false, round, START + round) : new bytes(192));
            if (round != rounds) continue;
            (, bytes memory standing) = address(consumer).staticcall(abi.encodeCall(IVerifyMe.getVerdict, (QUERY)));
            vm.assertEq(standing, read);
        }
    }
}

contract ChainlinkTest is Fixture {
    address private constant WORKFLOW_OWNER = address(0xc0ffee);
    KeystoneForwarder private forwarder;

    function setUp() public {
        forwarder = new KeystoneForwarder();
        forwarder.setConfig(1, 1, 1, operators(1, 4));
        consumer = IConsumer(this.create(CONSUMER, abi.encode(forwarder, WORKFLOW_OWNER)));
    }

    function metadata(address owner) private pure returns (bytes memory) {
        return abi.encodePacked(keccak256("workflow"), bytes10("verifyme"), owner, bytes2(0x0001));
    }

    function report(string memory answer, uint8 confidence, bool rejected) private pure returns (bytes memory) {
        return abi.encode(QUERY, answer, confidence, 3, rejected);
    }

    function reportFor(uint32 round, string memory answer) private pure returns (bytes memory) {
        return abi.encode(QUERY, answer, 90, 3, false, round);
    }

    function transmit(uint256 execution, address owner, bytes memory body) private {
        bytes memory raw = abi.encodePacked(uint8(1), execution, uint32(0), uint32(1), uint32(1), metadata(owner), body);
        bytes memory context = new bytes(96);
        bytes[] memory signatures = new bytes[](2);
        for (uint256 i; i < 2; ++i) {
            (uint8 v, bytes32 r, bytes32 s) = vm.sign(i + 1, keccak256(abi.encodePacked(keccak256(raw), context)));
            signatures[i] = abi.encodePacked(r, s, v - 27);
        }
        forwarder.report(address(consumer), raw, context, signatures);
    }

    function assertRefused(bytes memory origin, bytes memory body, bytes4 selector) private {
        vm.expectPartialRevert(selector);
        vm.prank(address(forwarder));
        consumer.onReport(origin, body);
    }

    function test_thePlainReportArrivesThroughTheRealForwarder() public {
        bytes[4] memory reports = [
            report("TRUE", 90, false),
            report("FALSE", 90, false),
            report("UNVERIFIABLE", 90, false),
            report("UNVERIFIABLE", 90, true)
        ];
        for (uint32 round = 1; round <= 4; ++round) {
            transmit(round, WORKFLOW_OWNER, reports[round - 1]);
            vm.assertEq(
                abi.encode(consumer.getRound(QUERY, round)),
                abi.encode(round < 4 ? round : 3, 90, 3, round == 4, block.timestamp, 0, block.number, 0, 0)
            );
        }
    }

    function test_anotherOwnersWorkflowWritesNothing() public {
        transmit(1, address(0xbad), report("TRUE", 90, false));
        vm.assertEq(consumer.latestRound(QUERY), 0);
        assertRefused(metadata(address(0xbad)), report("TRUE", 90, false), IConsumer.WrongWorkflowOwner.selector);
    }

    function test_aReplayedReportDoesNotUndoACorrection() public {
        transmit(1, WORKFLOW_OWNER, report("TRUE", 90, false));
        transmit(2, WORKFLOW_OWNER, report("FALSE", 90, false));
        transmit(3, WORKFLOW_OWNER, report("TRUE", 90, false));
        vm.assertEq(consumer.latestRound(QUERY), 2);
        bytes memory padded = bytes.concat(report("TRUE", 90, false), hex"00");
        assertRefused(metadata(WORKFLOW_OWNER), padded, IConsumer.ReplayedReport.selector);
    }

    function test_aReportWithItsRoundCanReturnToAnEarlierVerdict() public {
        transmit(1, WORKFLOW_OWNER, report("TRUE", 90, false));
        transmit(2, WORKFLOW_OWNER, reportFor(2, "FALSE"));
        transmit(3, WORKFLOW_OWNER, reportFor(3, "TRUE"));
        vm.assertEq(
            abi.encode(consumer.getRound(QUERY, 3)),
            abi.encode(TRUE, 90, 3, false, block.timestamp, 0, block.number, 0, 0)
        );
    }

    function test_aReportForAnyButTheNextRoundIsRefused() public {
        transmit(1, WORKFLOW_OWNER, reportFor(1, "TRUE"));
        for (uint32 round; round <= 3; ++round) {
            if (round == 2) continue;
            assertRefused(metadata(WORKFLOW_OWNER), reportFor(round, "FALSE"), IConsumer.NotTheNextRound.selector);
        }
        assertRefused(metadata(address(0xbad)), reportFor(2, "FALSE"), IConsumer.WrongWorkflowOwner.selector);
    }

    function test_badReportsAreRefused() public {
        bytes memory origin = metadata(WORKFLOW_OWNER);
        assertRefused(origin, report("true", 90, false), IConsumer.BadAnswer.selector);
        assertRefused(origin, report("TRUE", 90, true), IConsumer.BadAnswer.selector);
        assertRefused(origin, report("FALSE", 90, true), IConsumer.BadAnswer.selector);
        assertRefused(origin, report("TRUE", 101, false), IConsumer.BadConfidence.selector);
        assertRefused("", report("TRUE", 90, false), IConsumer.BadMetadata.selector);
    }

    function test_onlyTheForwarderWritesAndOnlyThroughOnReport() public {
        vm.expectPartialRevert(IConsumer.NotTheForwarder.selector);
        consumer.onReport(metadata(WORKFLOW_OWNER), report("TRUE", 90, false));
        vm.expectPartialRevert(IConsumer.NotTheForwarder.selector);
        vm.prank(address(forwarder));
        consumer.record(QUERY, 1, TRUE);
    }

    function test_itCannotBeDeployedUnpinned() public {
        vm.expectRevert(IConsumer.BadForwarder.selector);
        this.create(CONSUMER, abi.encode(forwarder, 0));
        vm.expectRevert(IConsumer.BadForwarder.selector);
        this.create(CONSUMER, abi.encode(0, WORKFLOW_OWNER));
    }

    function test_itNamesItsInterfaces() public view {
        vm.assertTrue(consumer.supportsInterface(0x805f2132));
        vm.assertTrue(consumer.supportsInterface(type(IVerifyMe).interfaceId));
        vm.assertFalse(consumer.supportsInterface(0xffffffff));
    }
}
