// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Ownable, Ownable2Step} from "@openzeppelin/contracts/access/Ownable2Step.sol";
import {ICommittee} from "../src/ICommittee.sol";
import {IOperators} from "../src/IOperators.sol";
import {Status} from "../src/IRequests.sol";
import "./Fixture.sol";

contract OperatorsTest is Fixture {
    function setUp() public {
        deploy(4, 0);
    }

    function assertRefused(address[] memory list, uint8 quorum, bytes4 selector) private {
        vm.expectPartialRevert(selector);
        committee.proposeOperators(list, quorum);
    }

    function test_theDefaultQuorumSurvivesAThird() public {
        uint8[2][6] memory expected = [[1, 1], [2, 2], [3, 3], [4, 3], [7, 5], [31, 21]];
        for (uint256 i; i < expected.length; ++i) {
            committee.proposeOperators(operators(1, expected[i][0]), 0);
            (, uint8 quorum,) = committee.getProposal();
            vm.assertEq(quorum, expected[i][1]);
        }
    }

    function test_unsoundSetsAreRefused() public {
        assertRefused(operators(1, 0), 0, IOperators.BadOperatorCount.selector);
        assertRefused(operators(1, 32), 0, IOperators.BadOperatorCount.selector);
        assertRefused(operators(1, 4), 2, IOperators.BadQuorum.selector);
        assertRefused(operators(1, 4), 5, IOperators.BadQuorum.selector);
        address[] memory list = operators(1, 4);
        list[3] = list[0];
        assertRefused(list, 0, IOperators.BadOperator.selector);
        list[3] = address(0);
        assertRefused(list, 0, IOperators.BadOperator.selector);
    }

    function test_aVotingWindowOfZeroIsRefused() public {
        vm.expectRevert(ICommittee.BadVotingWindow.selector);
        this.create("Committee.sol:Committee", abi.encode(this, operators(1, 1), 0, 0, 0, 0));
    }

    function test_aChangeIsPublicForTheWholeDelayWhichANewProposalRestarts() public {
        committee.proposeOperators(operators(9, 3), 0);
        skip(DELAY - 1);
        committee.proposeOperators(operators(5, 1), 0);
        (address[] memory list,, uint64 readyAt) = committee.getProposal();
        vm.assertEq(abi.encode(list, readyAt), abi.encode(operators(5, 1), block.timestamp + DELAY));
        (list,) = committee.getOperators(2);
        vm.assertEq(list.length, 0);
        skip(DELAY - 1);
        vm.expectPartialRevert(IOperators.ProposalNotReady.selector);
        committee.applyProposal();
        assertSkipped(signed(5, vote(1, 0, TRUE)), ICommittee.Skip.NotAnOperator);

        skip(1);
        vm.prank(address(0xbeef));
        committee.applyProposal();
        assertSkipped(signed(1, vote(1, 0, TRUE)), ICommittee.Skip.NotAnOperator);
        cast(5, vote(1, 0, TRUE));
        (list,) = committee.getOperators(1);
        vm.assertEq(abi.encode(list), abi.encode(operators(1, 4)));
        vm.expectRevert(IOperators.NoProposal.selector);
        committee.applyProposal();
    }

    function test_aCancelledProposalIsGone() public {
        committee.proposeOperators(operators(5, 1), 0);
        committee.cancelProposal();
        (address[] memory list,,) = committee.getProposal();
        vm.assertEq(list.length, 0);
        skip(DELAY);
        vm.expectRevert(IOperators.NoProposal.selector);
        committee.applyProposal();
        vm.expectRevert(IOperators.NoProposal.selector);
        committee.cancelProposal();
    }

    function test_votesOfAnEarlierEpochDoNotCount() public {
        committee.proposeOperators(operators(1, 4), 0);
        skip(DELAY);
        uint256 id = committee.request(CLAIM, 0, 0);
        cast(1, vote(1, 1, TRUE));
        cast(2, vote(1, 1, TRUE));
        ICommittee.SignedVotes memory old = signed(3, vote(1, 1, TRUE));
        committee.applyProposal();

        assertSkipped(old, ICommittee.Skip.WrongEpoch);
        vm.assertEq(committee.getPoll(QUERY, 1).seats[0].choice, 0);
        cast(4, vote(1, 1, TRUE));
        assertStatus(id, Status.Open);
        agree(FALSE);
        vm.assertEq(consumer.getRound(QUERY, 1).epoch, 2);
    }

    function test_onlyTheOwnerProposesAndOwnershipTakesTwoSteps() public {
        address heir = address(0xbeef);
        Ownable2Step(address(committee)).transferOwnership(heir);
        vm.expectPartialRevert(Ownable.OwnableUnauthorizedAccount.selector);
        vm.prank(heir);
        committee.cancelProposal();
        vm.prank(heir);
        Ownable2Step(address(committee)).acceptOwnership();
        assertRefused(operators(1, 1), 0, Ownable.OwnableUnauthorizedAccount.selector);
    }

    function test_anOperatorPublishesAPlainUrl() public {
        vm.prank(vm.addr(1));
        committee.publishRecordsUrl("https://records.example/~a");
        vm.assertEq(bytes(committee.recordsUrl(vm.addr(1))), "https://records.example/~a");
        string[3] memory bad = ["a b", unicode"é", string(new bytes(257))];
        for (uint256 i; i < bad.length; ++i) {
            vm.expectRevert(IOperators.BadUrl.selector);
            committee.publishRecordsUrl(bad[i]);
        }
    }
}
