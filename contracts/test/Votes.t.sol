// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Arrays} from "@openzeppelin/contracts/utils/Arrays.sol";
import {ICommittee} from "../src/ICommittee.sol";
import {Status} from "../src/IRequests.sol";
import {IVerifyMe} from "../src/IVerifyMe.sol";
import "./Fixture.sol";

contract CommitteeOfOneTest is Fixture {
    function setUp() public {
        deploy(1, 0);
    }

    function test_oneVoteSettlesWithNoRequest() public {
        ICommittee.SignedVotes memory batch = signed(1, vote(1, 0, TRUE));
        vm.expectEmit();
        emit IVerifyMe.ClaimVerified(QUERY, 1, TRUE, 90, 3, false);
        vm.expectEmit();
        emit ICommittee.VoteCounted(QUERY, vm.addr(1), 1, 0, 1, TRUE, 90, 3, keccak256("record"));
        relay(batch);
        vm.assertEq(
            abi.encode(consumer.getRound(QUERY, 1)), abi.encode(TRUE, 90, 3, false, START, START, block.number, 1, 0)
        );
    }

    function test_aResentVoteMakesNoSecondRound() public {
        ICommittee.SignedVotes memory batch = signed(1, vote(1, 0, TRUE));
        relay(batch);
        assertSkipped(batch, ICommittee.Skip.WrongRound);
        vm.assertEq(consumer.latestRound(QUERY), 1);
    }

    function test_aRoundCannotBeSkippedOrBeZero() public {
        assertSkipped(signed(1, vote(2, 0, TRUE)), ICommittee.Skip.WrongRound);
        assertSkipped(signed(1, vote(0, 0, TRUE)), ICommittee.Skip.WrongRound);
    }

    function test_aBadVoteSpoilsNoBatch() public {
        ICommittee.SignedVotes memory batch = unsigned(vote(1, 0, TRUE));
        batch.votes = new ICommittee.Vote[](4);
        (batch.votes[0], batch.votes[1]) = (vote(1, 0, TRUE), vote(1, 0, FALSE));
        (batch.votes[2], batch.votes[3]) = (vote(2, 0, 9), vote(2, 0, REJECTED));
        ICommittee.SignedVotes[] memory batches = new ICommittee.SignedVotes[](2);
        (batches[0], batches[1]) = (signed(7, vote(1, 0, FALSE)), sign(1, batch));
        vm.assertEq(committee.submit(batches), 2);
        vm.assertEq(consumer.getRound(QUERY, 1).answer, TRUE);
        vm.assertEq(consumer.getRound(QUERY, 2).answer, UNVERIFIABLE);
        vm.assertTrue(consumer.getRound(QUERY, 2).rejected);
    }

    function test_valuesOutOfRangeAreSkipped() public {
        assertSkipped(signed(1, vote(1, 0, 0)), ICommittee.Skip.BadValue);
        assertSkipped(signed(1, vote(1, 0, DECLINE)), ICommittee.Skip.BadValue);
        ICommittee.Vote memory tooSure = vote(1, 0, TRUE);
        tooSure.confidence = 101;
        assertSkipped(signed(1, tooSure), ICommittee.Skip.BadValue);
    }

    function test_aVoteCountsUntilItsDeadlineAndHoldingItBackMakesItNoFresher() public {
        ICommittee.SignedVotes memory first = signed(1, vote(1, 0, TRUE));
        ICommittee.SignedVotes memory second = signed(1, vote(2, 0, TRUE));
        skip(WINDOW);
        relay(first);
        vm.assertEq(consumer.getRound(QUERY, 1).openedAt, START);
        skip(1);
        assertSkipped(second, ICommittee.Skip.PastDeadline);
    }

    function test_aDistantDeadlineDoesNotDateARoundInTheFuture() public {
        ICommittee.SignedVotes memory batch = unsigned(vote(1, 0, TRUE));
        batch.deadline = type(uint64).max;
        relay(sign(1, batch));
        vm.assertEq(consumer.getRound(QUERY, 1).openedAt, START);
    }

    function test_itServesRequestsToo() public {
        uint256 id = committee.request{value: 5}(CLAIM, 0, 0);
        cast(1, vote(1, 1, FALSE));
        vm.assertEq(committee.resultOf(id).answer, FALSE);
        vm.assertEq(committee.feesOf(1, vm.addr(1)), 5);
    }

    function test_aVoteForAnotherContractIsSkipped() public {
        ICommittee.SignedVotes memory batch = signed(1, vote(1, 0, TRUE));
        deploy(1, 0);
        assertSkipped(batch, ICommittee.Skip.NotAnOperator);
    }

    function testFuzz_aVoteForAnotherChainIsSkipped(uint32 step) public {
        ICommittee.SignedVotes memory batch = signed(1, vote(1, 0, TRUE));
        vm.chainId(block.chainid + 1 + step);
        assertSkipped(batch, ICommittee.Skip.NotAnOperator);
    }

    function testFuzz_aMalleableSignatureIsSkipped(bytes32 recordHash) public {
        ICommittee.SignedVotes memory batch = unsigned(vote(1, 0, TRUE));
        batch.votes[0].recordHash = recordHash;
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(1, digest(batch));
        uint256 order = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141;
        (v, s) = (55 - v, bytes32(order - uint256(s)));
        vm.assertEq(ecrecover(digest(batch), v, r, s), vm.addr(1));
        batch.signature = abi.encodePacked(r, s, v);
        assertSkipped(batch, ICommittee.Skip.NotAnOperator);
    }

    function testFuzz_rubbishForASignatureIsSkipped(bytes memory signature) public {
        ICommittee.SignedVotes memory batch = unsigned(vote(1, 0, TRUE));
        batch.signature = signature;
        assertSkipped(batch, ICommittee.Skip.NotAnOperator);
    }

    function testFuzz_theSignatureCoversEveryField(uint8 field, uint8 bit) public {
        ICommittee.SignedVotes memory batch = signed(1, vote(1, 0, TRUE));
        ICommittee.Vote memory one = batch.votes[0];
        uint256 word = field % 8;
        if (word == 7) {
            batch.deadline += uint64(bit) + 1;
        } else {
            assembly {
                let at := add(one, mul(word, 32))
                mstore(at, xor(mload(at), shl(mod(bit, 8), 1)))
            }
        }
        assertSkipped(batch, ICommittee.Skip.NotAnOperator);
    }
}

contract PollTest is Fixture {
    uint256 private id;

    function setUp() public {
        deploy(4, 0);
        id = committee.request(CLAIM, 0, 0);
    }

    function test_threeOfFourOutvoteALiarAndEveryVoteCanBeFound() public {
        uint256 firstBlock = vm.getBlockNumber();
        uint8[4] memory choices = [TRUE, FALSE, TRUE, TRUE];
        for (uint256 i; i < 4; ++i) {
            assertStatus(id, Status.Open);
            cast(i + 1, vote(1, 1, choices[i]));
            skip(12);
        }
        vm.assertEq(abi.encode(committee.resultOf(id)), abi.encode(Status.Settled, TRUE, 90, 3, false, 1));
        vm.assertEq(consumer.getRound(QUERY, 1).poll, 1);
        ICommittee.Seat[] memory seats = committee.getPoll(QUERY, 1).seats;
        for (uint256 i; i < 4; ++i) {
            vm.assertEq(abi.encode(seats[i]), abi.encode(vm.addr(i + 1), choices[i], firstBlock + i));
        }
    }

    function test_anOperatorCountsOnce() public {
        cast(1, vote(1, 1, TRUE));
        assertSkipped(signed(1, vote(1, 1, TRUE)), ICommittee.Skip.AlreadyVoted);
        assertSkipped(signed(1, vote(1, 1, FALSE)), ICommittee.Skip.AlreadyVoted);
    }

    function test_votesThatCannotCountSayWhy() public {
        assertSkipped(signed(1, vote(1, 0, TRUE)), ICommittee.Skip.NoQuorum);
        assertSkipped(signed(5, vote(1, 1, TRUE)), ICommittee.Skip.NotAnOperator);
        assertSkipped(signed(1, vote(1, 2, TRUE)), ICommittee.Skip.PollNotOpen);
        assertSkipped(signed(1, vote(1, 1, DECLINE + 1)), ICommittee.Skip.BadValue);
        agree(TRUE);
        assertSkipped(signed(4, vote(1, 1, TRUE)), ICommittee.Skip.WrongRound);
        assertSkipped(signed(4, vote(2, 1, TRUE)), ICommittee.Skip.PollNotOpen);
    }

    function test_rejectedAndUnverifiableDoNotAgree() public {
        cast(1, vote(1, 1, UNVERIFIABLE));
        cast(2, vote(1, 1, UNVERIFIABLE));
        cast(3, vote(1, 1, REJECTED));
        assertStatus(id, Status.Open);
        cast(4, vote(1, 1, REJECTED));
        assertStatus(id, Status.Deadlocked);
    }

    function test_aDeadlockClosesAsSoonAsNoQuorumIsPossible() public {
        split();
        assertStatus(id, Status.Deadlocked);
        vm.assertEq(consumer.latestRound(QUERY), 0);
        assertSkipped(signed(4, vote(1, 1, TRUE)), ICommittee.Skip.PollNotOpen);
    }

    function test_theVotesOfAnExpiredPollNeverCountLater() public {
        ICommittee.SignedVotes memory lasting = unsigned(vote(1, 1, TRUE));
        lasting.deadline = type(uint64).max;
        relay(sign(1, lasting));
        cast(2, vote(1, 1, TRUE));
        skip(WINDOW);
        assertStatus(id, Status.Open);
        skip(1);
        assertStatus(id, Status.Expired);

        uint256 again = committee.request(CLAIM, 0, 0);
        assertSkipped(lasting, ICommittee.Skip.PollNotOpen);
        cast(3, vote(1, 2, TRUE));
        assertStatus(again, Status.Open);
        vm.assertEq(committee.getPoll(QUERY, 1).seats[1].choice, TRUE);
    }

    function test_aRoundWithNoPollRestartsTheOpenPollsTally() public {
        cast(1, vote(1, 1, TRUE));
        cast(2, vote(1, 1, TRUE));
        settle(vote(1, 0, FALSE));
        vm.assertEq(committee.getRequest(id).round, 2);
        vm.assertEq(committee.getPoll(QUERY, 1).seats[0].choice, 0);
        cast(3, vote(2, 1, TRUE));
        cast(1, vote(2, 1, TRUE));
        assertStatus(id, Status.Open);
        cast(2, vote(2, 1, TRUE));
        vm.assertEq(committee.resultOf(id).round, 2);
    }

    function testFuzz_anyCommitteeSettlesAtItsQuorumWithTheLowerMedians(uint8 sizeSeed, uint8 quorumSeed, uint256 seed)
        public
    {
        uint256 size = sizeSeed % 31 + 1;
        uint256 quorum = size - quorumSeed % ((size + 1) / 2);
        deploy(size, uint8(quorum));
        committee.request(CLAIM, 0, 0);
        uint8 choice = uint8(seed % 4 + 1);
        uint256[] memory confidences = new uint256[](quorum);
        uint256[] memory modelCounts = new uint256[](quorum);
        for (uint256 key = quorum + 1; key <= size; ++key) {
            cast(key, vote(1, 1, choice % 5 + 1));
        }
        for (uint256 i; i < quorum; ++i) {
            vm.assertEq(consumer.latestRound(QUERY), 0);
            seed = uint256(keccak256(abi.encode(seed)));
            ICommittee.Vote memory one = vote(1, 1, choice);
            (one.confidence, one.modelCount) = (uint8(seed % 101), uint8(seed >> 128));
            (confidences[i], modelCounts[i]) = (one.confidence, one.modelCount);
            cast(i + 1, one);
        }
        IVerifyMe.Round memory round = consumer.getRound(QUERY, 1);
        vm.assertEq(round.rejected ? REJECTED : round.answer, choice);
        vm.assertEq(round.confidence, Arrays.sort(confidences)[(quorum - 1) / 2]);
        vm.assertEq(round.modelCount, Arrays.sort(modelCounts)[(quorum - 1) / 2]);
    }
}
