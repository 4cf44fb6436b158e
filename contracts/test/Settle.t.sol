// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "../src/ICommittee.sol";
import {Status} from "../src/IRequests.sol";
import "./Fixture.sol";

contract SettleTest is Fixture {
    ICommittee.Motion private motion;
    ICommittee.Endorsement[] private list;

    function setUp() public {
        deploy(4, 0);
        gather(vote(1, 0, TRUE), 0x7);
    }

    function gather(ICommittee.Vote memory one, uint256 signers) private {
        ICommittee.Endorsement[] memory gathered;
        (motion, gathered) = endorse(one, 1, 4, signers);
        delete list;
        for (uint256 i; i < 4; ++i) {
            list.push(gathered[i]);
        }
    }

    function assertRefused(ICommittee.Skip reason) private {
        vm.expectRevert(abi.encodeWithSelector(ICommittee.NotSettled.selector, reason));
        committee.settle(motion, list);
    }

    function test_aQuorumSettlesOnce() public {
        vm.expectEmit();
        emit ICommittee.VoteCounted(QUERY, vm.addr(3), 1, 0, 1, TRUE, 90, 3, keccak256("record"));
        committee.settle(motion, list);
        vm.assertEq(consumer.getRound(QUERY, 1).answer, TRUE);
        assertRefused(ICommittee.Skip.WrongRound);
    }

    function testFuzz_onlyAQuorumSettles(uint8 signers) public {
        gather(vote(1, 0, TRUE), signers);
        if ((signers & 1) + (signers >> 1 & 1) + (signers >> 2 & 1) + (signers >> 3 & 1) < 3) {
            assertRefused(ICommittee.Skip.NoQuorum);
        } else {
            committee.settle(motion, list);
            vm.assertEq(consumer.latestRound(QUERY), 1);
        }
    }

    function test_aLiarCannotMoveTheConfidenceAndTheOldestVoteDatesTheRound() public {
        skip(60);
        ICommittee.Vote memory lie = vote(1, 0, TRUE);
        (lie.confidence, lie.modelCount) = (0, 255);
        (, ICommittee.Endorsement[] memory lying) = endorse(lie, 1, 4, 0x1);
        list[0] = lying[0];
        committee.settle(motion, list);
        vm.assertEq(
            abi.encode(consumer.getRound(QUERY, 1)),
            abi.encode(TRUE, 90, 3, false, START + 60, START, block.number, 1, 0)
        );
    }

    function test_oneSignatureCannotFillTwoSeats() public {
        list[2] = list[1];
        assertRefused(ICommittee.Skip.NotAnOperator);
    }

    function test_aSeatCannotBeAddedOrLeftOut() public {
        list.push(list[0]);
        assertRefused(ICommittee.Skip.NotAnOperator);
        delete list;
        assertRefused(ICommittee.Skip.NotAnOperator);
    }

    function test_signaturesDoNotCarryToAnotherRoundPollOrChain() public {
        committee.settle(motion, list);
        motion.round = 2;
        assertRefused(ICommittee.Skip.NotAnOperator);
        (motion.round, motion.poll) = (1, 1);
        assertRefused(ICommittee.Skip.NotAnOperator);
        motion.poll = 0;
        vm.chainId(5);
        assertRefused(ICommittee.Skip.NotAnOperator);
    }

    function test_signaturesDoNotOutliveTheirDeadlineOrEpoch() public {
        skip(WINDOW + 1);
        assertRefused(ICommittee.Skip.PastDeadline);
        changeOperators(1, 4);
        assertRefused(ICommittee.Skip.WrongEpoch);
    }

    function test_valuesThatFitNoVoteAreRefused() public {
        uint256[4][4] memory motions = [
            [uint256(1), 0, 0, 1], [uint256(1), 0, DECLINE, 1], [uint256(1), 1 << 32, 1, 1], [uint256(1), 0, 1, 1 << 32]
        ];
        for (uint256 i; i < 4; ++i) {
            motion = ICommittee.Motion(QUERY, motions[i][0], motions[i][1], motions[i][2], motions[i][3]);
            assertRefused(ICommittee.Skip.BadValue);
        }
        gather(vote(1, 0, TRUE), 0x7);
        list[0].confidence = 101;
        assertRefused(ICommittee.Skip.BadValue);
        (list[0].confidence, list[0].modelCount) = (90, 256);
        assertRefused(ICommittee.Skip.BadValue);
    }

    function test_itAnswersARequest() public {
        gather(vote(1, 1, FALSE), 0xd);
        assertRefused(ICommittee.Skip.PollNotOpen);
        uint256 id = committee.request{value: 8}(CLAIM, 0, 0);
        committee.settle(motion, list);
        vm.assertEq(committee.resultOf(id).answer, FALSE);
        vm.assertEq(committee.feesOf(1, vm.addr(2)), 2);
        ICommittee.Seat[] memory seats = committee.getPoll(QUERY, 1).seats;
        vm.assertEq(abi.encode(seats[1], seats[3]), abi.encode(vm.addr(2), 0, 0, vm.addr(4), FALSE, block.number));
    }

    function test_itCannotOverrideVotesThatAPollHolds() public {
        committee.request(CLAIM, 0, 0);
        cast(1, vote(1, 1, FALSE));
        gather(vote(1, 1, TRUE), 0x7);
        assertRefused(ICommittee.Skip.AlreadyVoted);
    }
}
