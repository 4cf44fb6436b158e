// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {ICommittee} from "../src/ICommittee.sol";
import {Status} from "../src/IRequests.sol";
import {ANSWER_TRUE, IVerifyMe} from "../src/IVerifyMe.sol";

/// @title Holds money until a claim's verdict has stood for a challenge period
/// @notice TRUE pays the payee. Anything else, no verdict included, refunds the payer. A later round
/// within the period replaces the verdict, and if that changes who is paid, the period starts again, so
/// that nobody wins by asking at the last moment. To challenge, ask the committee for a new round.
contract ChallengeEscrow {
    error BadTerms();
    error NotAllowed();
    error TooEarly();

    event Conceded(address to);

    ICommittee public immutable committee;
    address public immutable payer;
    address public immutable payee;
    uint256 public immutable requestId;
    uint32 public immutable challengePeriod;

    address public concededTo;

    /// @param notBefore When the claim can first be judged.
    /// @param fee The part of the value sent that pays the committee. The rest is the deposit.
    /// @param challengePeriod_ In seconds. It must outlast the cooldown and one poll, or no challenge could land.
    constructor(
        ICommittee committee_,
        address payee_,
        string memory claim,
        uint64 notBefore,
        uint256 fee,
        uint32 challengePeriod_
    ) payable {
        if (payee_ == address(0) || msg.value <= fee || notBefore < block.timestamp) revert BadTerms();
        if (challengePeriod_ <= uint256(committee_.cooldown()) + committee_.votingWindow()) revert BadTerms();
        committee = committee_;
        payer = msg.sender;
        payee = payee_;
        challengePeriod = challengePeriod_;
        requestId = committee_.request{value: fee}(claim, notBefore, 0);
    }

    /// @notice Who is to be paid as things stand, and from when. Both are zero until the request has ended.
    /// @dev It goes by the times of the rounds alone, so nobody gains by choosing when to call.
    function outcome() public view returns (address winner, uint256 finalAt) {
        ICommittee.RequestView memory asked = committee.getRequest(requestId);
        if (asked.status == Status.Waiting || asked.status == Status.Open) return (address(0), 0);

        IVerifyMe consumer = committee.consumer();
        if (asked.status == Status.Settled) {
            IVerifyMe.Round memory first = consumer.getRound(asked.queryHash, asked.round);
            (winner, finalAt) = (_favouredBy(first), uint256(first.settledAt) + challengePeriod);
        } else {
            (winner, finalAt) = (payer, uint256(asked.deadline) + challengePeriod);
        }

        uint32 latest = consumer.latestRound(asked.queryHash);
        for (uint32 number = asked.round + 1; number <= latest; ++number) {
            IVerifyMe.Round memory round = consumer.getRound(asked.queryHash, number);
            if (round.settledAt >= finalAt) break;
            // Judges who reached no verdict have corrected nothing.
            if (round.rejected || round.openedAt < asked.notBefore || _favouredBy(round) == winner) continue;
            (winner, finalAt) = (_favouredBy(round), uint256(round.settledAt) + challengePeriod);
        }
    }

    /// @notice Gives the deposit to the other party at once.
    function concede() external {
        if (concededTo != address(0) || (msg.sender != payer && msg.sender != payee)) revert NotAllowed();
        concededTo = msg.sender == payer ? payee : payer;
        emit Conceded(concededTo);
    }

    /// @notice The winner collects the deposit.
    function withdraw(address payable to) external {
        address winner = concededTo;
        if (winner == address(0)) {
            uint256 finalAt;
            (winner, finalAt) = outcome();
            if (winner == address(0) || block.timestamp < finalAt) revert TooEarly();
        }
        if (msg.sender != winner || to == address(0)) revert NotAllowed();
        Address.sendValue(to, address(this).balance);
    }

    /// @notice The payer collects the fee of a request that ended with no verdict.
    function reclaimFee(address payable to) external {
        if (msg.sender != payer) revert NotAllowed();
        // Only a closed request is refunded, and operators need not close one that earned them nothing.
        uint256[] memory requestIds = new uint256[](1);
        requestIds[0] = requestId;
        committee.advance(requestIds);
        committee.withdrawRefund(to);
    }

    function _favouredBy(IVerifyMe.Round memory round) private view returns (address) {
        return round.answer == ANSWER_TRUE ? payee : payer;
    }
}
