// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "../src/ICommittee.sol";
import {IConsumer} from "../src/IConsumer.sol";
import {Status} from "../src/IRequests.sol";
import {Vm, vm} from "./Vm.sol";

uint8 constant TRUE = 1;
uint8 constant FALSE = 2;
uint8 constant UNVERIFIABLE = 3;
uint8 constant REJECTED = 4;
uint8 constant DECLINE = 5;

uint32 constant WINDOW = 1 hours;
uint32 constant COOLDOWN = 6 hours;
uint32 constant DELAY = 2 days;
uint64 constant START = 1_800_000_000;

string constant CLAIM = "Version 2 has shipped.";
bytes32 constant QUERY = keccak256(bytes(CLAIM));

/// @dev A committee that this contract owns. Operators are known by their private keys: 1, 2, 3 and so on.
abstract contract Fixture {
    string private constant VOTE_TYPE =
        "Vote(bytes32 queryHash,uint32 round,uint32 poll,uint8 choice,uint8 confidence,uint8 modelCount,bytes32 recordHash)";

    ICommittee internal committee;
    IConsumer internal consumer;

    receive() external payable {}

    /// @dev External, so that a test can expect its revert.
    function create(string memory artifact, bytes memory arguments) external returns (address created) {
        bytes memory code = bytes.concat(vm.getCode(artifact), arguments);
        assembly {
            created := create(0, add(code, 32), mload(code))
            if iszero(created) {
                returndatacopy(0, 0, returndatasize())
                revert(0, returndatasize())
            }
        }
    }

    function deploy(uint256 size, uint8 quorum) internal {
        vm.warp(START);
        bytes memory arguments = abi.encode(this, operators(1, size), quorum, WINDOW, COOLDOWN, DELAY);
        committee = ICommittee(this.create("Committee.sol:Committee", arguments));
        consumer = IConsumer(address(committee.consumer()));
    }

    function operators(uint256 firstKey, uint256 size) internal pure returns (address[] memory list) {
        list = new address[](size);
        for (uint256 i; i < size; ++i) {
            list[i] = vm.addr(firstKey + i);
        }
    }

    function skip(uint256 time) internal {
        vm.warp(block.timestamp + time);
        vm.roll(block.number + 1);
    }

    function changeOperators(uint256 firstKey, uint256 size) internal {
        committee.proposeOperators(operators(firstKey, size), 0);
        skip(DELAY);
        committee.applyProposal();
    }

    function vote(uint32 round, uint32 poll, uint8 choice) internal pure returns (ICommittee.Vote memory) {
        return ICommittee.Vote(QUERY, round, poll, choice, 90, 3, keccak256("record"));
    }

    function digest(ICommittee.SignedVotes memory batch) internal view returns (bytes32) {
        bytes memory hashes;
        for (uint256 i; i < batch.votes.length; ++i) {
            hashes = bytes.concat(hashes, keccak256(abi.encode(keccak256(bytes(VOTE_TYPE)), batch.votes[i])));
        }
        bytes32 typehash = keccak256(abi.encodePacked("Votes(uint32 epoch,uint64 deadline,Vote[] votes)", VOTE_TYPE));
        bytes32 message = keccak256(abi.encode(typehash, batch.epoch, batch.deadline, keccak256(hashes)));
        typehash = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        bytes32 domain =
            keccak256(abi.encode(typehash, keccak256("VerifyMe"), keccak256("1"), block.chainid, committee));
        return keccak256(abi.encodePacked(hex"1901", domain, message));
    }

    function unsigned(ICommittee.Vote memory one) internal view returns (ICommittee.SignedVotes memory batch) {
        batch =
            ICommittee.SignedVotes(committee.epoch(), uint64(block.timestamp + WINDOW), new ICommittee.Vote[](1), "");
        batch.votes[0] = one;
    }

    function sign(uint256 key, ICommittee.SignedVotes memory batch)
        internal
        view
        returns (ICommittee.SignedVotes memory)
    {
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(key, digest(batch));
        batch.signature = abi.encodePacked(r, s, v);
        return batch;
    }

    function signed(uint256 key, ICommittee.Vote memory one) internal view returns (ICommittee.SignedVotes memory) {
        return sign(key, unsigned(one));
    }

    function relay(ICommittee.SignedVotes memory batch) internal returns (uint256 counted) {
        ICommittee.SignedVotes[] memory batches = new ICommittee.SignedVotes[](1);
        batches[0] = batch;
        return committee.submit(batches);
    }

    function cast(uint256 key, ICommittee.Vote memory one) internal {
        vm.assertEq(relay(signed(key, one)), 1);
    }

    /// @dev Operators 1 to 3 vote for `choice` in the claim's latest poll.
    function agree(uint8 choice) internal {
        (, uint32 poll,,) = committee.getClaim(QUERY);
        uint32 round = consumer.latestRound(QUERY) + 1;
        for (uint256 key = 1; key <= 3; ++key) {
            cast(key, vote(round, poll, choice));
        }
    }

    /// @dev Operators 1 to 3 split three ways in the first poll.
    function split() internal {
        for (uint8 key = 1; key <= 3; ++key) {
            cast(key, vote(1, 1, key));
        }
    }

    /// @param signers Bit 0 is the first seat. The seats hold consecutive keys from `firstKey`.
    function endorse(ICommittee.Vote memory one, uint256 firstKey, uint256 size, uint256 signers)
        internal
        view
        returns (ICommittee.Motion memory motion, ICommittee.Endorsement[] memory list)
    {
        ICommittee.SignedVotes memory batch = unsigned(one);
        motion = ICommittee.Motion(one.queryHash, one.round, one.poll, one.choice, batch.epoch);
        list = new ICommittee.Endorsement[](size);
        for (uint256 i; i < size; ++i) {
            list[i] = ICommittee.Endorsement(one.confidence, one.modelCount, one.recordHash, batch.deadline, 0, 0);
            if (signers >> i & 1 == 1) (list[i].r, list[i].vs) = vm.signCompact(firstKey + i, digest(batch));
            else list[i].r = bytes32(uint256(uint160(vm.addr(firstKey + i))));
        }
    }

    /// @dev Operators 1 to 3 of four settle in one call.
    function settle(ICommittee.Vote memory one) internal {
        (ICommittee.Motion memory motion, ICommittee.Endorsement[] memory list) = endorse(one, 1, 4, 0x7);
        committee.settle(motion, list);
    }

    function advance(uint256 requestId) internal {
        uint256[] memory ids = new uint256[](1);
        ids[0] = requestId;
        committee.advance(ids);
    }

    function assertSkipped(ICommittee.SignedVotes memory batch, ICommittee.Skip reason) internal {
        vm.recordLogs();
        vm.assertEq(relay(batch), 0);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        vm.assertEq(logs.length, 1);
        vm.assertTrue(logs[0].topics[0] == ICommittee.VoteSkipped.selector);
        vm.assertEq(logs[0].data, abi.encode(reason));
    }

    function assertStatus(uint256 requestId, Status status) internal view {
        vm.assertEq(uint8(committee.resultOf(requestId).status), uint8(status));
    }
}
