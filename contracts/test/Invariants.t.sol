// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "../src/ICommittee.sol";
import {Result, Status} from "../src/IRequests.sol";
import {IVerifyMe} from "../src/IVerifyMe.sol";
import "./Fixture.sol";

/// @dev Acts at random on two claims, and keeps its own books from the events and the money that it sees.
contract Handler is Fixture {
    uint256 private constant KEYS = 7;
    address payable private constant WALLET = payable(address(0xbeef));

    string[2] private texts = [CLAIM, "Version 3 has shipped."];
    uint256 private firstKey = 1;
    uint256 private size = 4;
    uint256 private paidIn;
    ICommittee.SignedVotes[] private sent;

    /// @dev A contest is a claim, round, poll and epoch.
    mapping(bytes32 contest => mapping(bytes32 operator => uint256)) private timesCounted;
    mapping(bytes32 contest => mapping(uint8 choice => uint256)) private backers;
    mapping(bytes32 queryHash => bytes[]) private firstSeenRounds;
    mapping(uint256 requestId => bytes) private firstSeenResults;
    bool public countedTwice;
    bool public countedAStrangerOrAnOldEpoch;

    modifier watched() {
        vm.recordLogs();
        _;
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].topics[0] == ICommittee.VoteCounted.selector) noteVote(logs[i]);
        }
        noteOutcomes();
    }

    function start() external {
        deploy(size, 0);
    }

    function ask(uint8 claim, uint16 wait, uint32 fee) external watched {
        vm.deal(address(this), fee);
        paidIn += fee;
        uint256 notBefore = wait % 2 == 0 ? 0 : block.timestamp + wait % 3 * WINDOW;
        committee.request{value: fee}(texts[claim % 2], uint64(notBefore), 0);
    }

    /// @dev Some of the operators, and some strangers, vote. Most agree, so that rounds do settle.
    function castVotes(uint256 seed) external watched {
        ICommittee.Vote memory one = nextVote(seed);
        uint8 common = uint8(seed % 5 + 1);
        for (uint256 key = 1; key <= KEYS; ++key) {
            seed = uint256(keccak256(abi.encode(seed)));
            if (seed % 3 == 0) continue;
            one.choice = seed % 5 == 0 ? uint8(seed >> 8) % 7 : common;
            ICommittee.SignedVotes memory batch = signed(key, one);
            batch.deadline = type(uint64).max;
            relay(sign(key, batch));
            ICommittee.SignedVotes storage kept = sent.push();
            (kept.epoch, kept.deadline, kept.signature) = (batch.epoch, batch.deadline, batch.signature);
            kept.votes.push(one);
        }
    }

    function settleGathered(uint256 seed, uint8 signers) external {
        ICommittee.Vote memory one = nextVote(seed);
        if (seed % 3 == 0) one.poll = 0;
        (ICommittee.Motion memory motion, ICommittee.Endorsement[] memory list) = endorse(one, firstKey, size, signers);
        // Logs are recorded even from a call that reverts, so they must be dropped with it.
        try this.settleWatched(motion, list) {}
        catch {
            vm.getRecordedLogs();
        }
    }

    function settleWatched(ICommittee.Motion memory motion, ICommittee.Endorsement[] memory list) external watched {
        committee.settle(motion, list);
    }

    function replay(uint256 seed) external watched {
        for (uint256 i; i < 4 && i < sent.length; ++i) {
            relay(sent[(seed % sent.length + i) % sent.length]);
        }
    }

    function pass(uint16 time) external watched {
        skip(time % 4 == 0 ? COOLDOWN : time % WINDOW);
    }

    function advanceAll() external watched {
        committee.advance(committee.pendingRequests(1, 1000));
    }

    function cancel(uint8 seed) external watched {
        uint256 id = seed % (committee.requestCount() + 1);
        if (committee.resultOf(id).status == Status.Waiting) committee.cancel(id);
    }

    /// @dev Applies a ripe proposal at once, so that epochs also change under open polls.
    function govern(uint8 seed) external watched {
        (address[] memory next,, uint64 readyAt) = committee.getProposal();
        if (readyAt == 0) {
            committee.proposeOperators(operators(seed % 3 + 1, seed % 5 + 1), 0);
            return skip(DELAY);
        }
        committee.applyProposal();
        size = next.length;
        for (firstKey = 1; vm.addr(firstKey) != next[0]; ++firstKey) {}
    }

    function withdraw(uint8 seed) external {
        if (committee.refundOf(address(this)) != 0) committee.withdrawRefund(WALLET);
        address operator = vm.addr(seed % KEYS + 1);
        for (uint32 epoch = 1; epoch <= committee.epoch(); ++epoch) {
            if (committee.feesOf(epoch, operator) == 0) continue;
            vm.prank(operator);
            committee.withdrawFees(epoch, WALLET);
        }
    }

    function checkQuorums() external view {
        for (uint256 c; c < 2; ++c) {
            bytes32 queryHash = keccak256(bytes(texts[c]));
            for (uint32 number = 1; number <= consumer.latestRound(queryHash); ++number) {
                IVerifyMe.Round memory round = consumer.getRound(queryHash, number);
                (, uint8 quorum) = committee.getOperators(round.epoch);
                bytes32 contest = keccak256(abi.encode(queryHash, number, round.poll, round.epoch));
                vm.assertGe(backers[contest][round.rejected ? REJECTED : round.answer], quorum);
            }
        }
    }

    function checkRounds() external view {
        for (uint256 c; c < 2; ++c) {
            bytes32 queryHash = keccak256(bytes(texts[c]));
            for (uint32 i; i < firstSeenRounds[queryHash].length; ++i) {
                vm.assertEq(abi.encode(consumer.getRound(queryHash, i + 1)), firstSeenRounds[queryHash][i]);
            }
        }
    }

    function checkResults() external view {
        for (uint256 id = 1; id <= committee.requestCount(); ++id) {
            if (firstSeenResults[id].length == 0) continue;
            vm.assertEq(abi.encode(committee.resultOf(id)), firstSeenResults[id]);
            ICommittee.RequestView memory asked = committee.getRequest(id);
            if (asked.status != Status.Settled) continue;
            vm.assertGe(consumer.getRound(asked.queryHash, asked.round).openedAt, asked.notBefore);
        }
    }

    function checkMoney() external view {
        uint256 owed = committee.refundOf(address(this));
        uint256[] memory ids = committee.pendingRequests(1, 1000);
        for (uint256 i; i < ids.length; ++i) {
            owed += committee.getRequest(ids[i]).fee;
        }
        uint32 epochs = committee.epoch();
        for (uint32 epoch = 1; epoch <= epochs; ++epoch) {
            (address[] memory list,) = committee.getOperators(epoch);
            for (uint256 i; i < list.length; ++i) {
                owed += committee.feesOf(epoch, list[i]);
            }
        }
        vm.assertEq(address(committee).balance + WALLET.balance, paidIn);
        vm.assertGe(address(committee).balance, owed);
        vm.assertGe(owed + epochs * KEYS, address(committee).balance);
    }

    function nextVote(uint256 seed) private view returns (ICommittee.Vote memory one) {
        bytes32 queryHash = keccak256(bytes(texts[seed % 2]));
        (, uint32 poll,,) = committee.getClaim(queryHash);
        one = vote(consumer.latestRound(queryHash) + 1, poll, uint8(seed >> 1) % 4 + 1);
        one.queryHash = queryHash;
    }

    function noteVote(Vm.Log memory log) private {
        (uint32 round, uint32 poll, uint32 epoch, uint8 choice) = abi.decode(log.data, (uint32, uint32, uint32, uint8));
        bytes32 contest = keccak256(abi.encode(log.topics[1], round, poll, epoch));
        if (++timesCounted[contest][log.topics[2]] > 1) countedTwice = true;
        else ++backers[contest][choice];
        bool seated;
        for (uint256 key = firstKey; key < firstKey + size; ++key) {
            seated = seated || uint160(vm.addr(key)) == uint256(log.topics[2]);
        }
        if (!seated || epoch != committee.epoch()) countedAStrangerOrAnOldEpoch = true;
    }

    function noteOutcomes() private {
        for (uint256 c; c < 2; ++c) {
            bytes32 queryHash = keccak256(bytes(texts[c]));
            bytes[] storage rounds = firstSeenRounds[queryHash];
            while (rounds.length < consumer.latestRound(queryHash)) {
                rounds.push(abi.encode(consumer.getRound(queryHash, uint32(rounds.length + 1))));
            }
        }
        for (uint256 id = 1; id <= committee.requestCount(); ++id) {
            if (firstSeenResults[id].length != 0) continue;
            Result memory result = committee.resultOf(id);
            if (result.status > Status.Open) firstSeenResults[id] = abi.encode(result);
        }
    }
}

contract InvariantsTest {
    struct FuzzSelector {
        address addr;
        bytes4[] selectors;
    }

    Handler private handler;

    function setUp() public {
        handler = new Handler();
        handler.start();
    }

    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(handler);
    }

    function excludeSelectors() public view returns (FuzzSelector[] memory helpers) {
        helpers = new FuzzSelector[](1);
        helpers[0] = FuzzSelector(address(handler), new bytes4[](3));
        helpers[0].selectors[2] = Handler.start.selector;
        (helpers[0].selectors[0], helpers[0].selectors[1]) = (Fixture.create.selector, Handler.settleWatched.selector);
    }

    function invariant_I1_noRoundSettlesBelowQuorum() public view {
        handler.checkQuorums();
    }

    function invariant_I2_onlyCurrentOperatorsCountAndEachOnce() public view {
        vm.assertFalse(handler.countedTwice());
        vm.assertFalse(handler.countedAStrangerOrAnOldEpoch());
    }

    function invariant_I3_aSettledRoundNeverChanges() public view {
        handler.checkRounds();
    }

    function invariant_I4_aResultIsFreshAndNeverChanges() public view {
        handler.checkResults();
    }

    function invariant_I5_everyWeiPaidInIsOwedOrPaidOutOnce() public view {
        handler.checkMoney();
    }
}
