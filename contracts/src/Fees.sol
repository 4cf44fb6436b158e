// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ICommittee} from "./ICommittee.sol";
import {IRequests} from "./IRequests.sol";
import {Operators} from "./Operators.sol";

/// @title Who is owed what
/// @dev Money is only ever pulled, so no recipient can hold up a vote or another's payment.
abstract contract Fees is ICommittee, Operators {
    /// @inheritdoc IRequests
    mapping(address asker => uint256) public refundOf;

    /// @dev One sum for each epoch, divided at withdrawal, so rounding strands under 31 wei an epoch.
    mapping(uint256 epoch => uint256) internal _earned;
    mapping(uint256 epoch => mapping(address operator => uint256)) private _withdrawn;

    /// @inheritdoc IRequests
    function withdrawRefund(address payable to) external {
        uint256 amount = refundOf[msg.sender];
        refundOf[msg.sender] = 0;
        _pay(to, amount);
    }

    /// @inheritdoc ICommittee
    function withdrawFees(uint32 ofEpoch, address payable to) external {
        uint256 amount = feesOf(ofEpoch, msg.sender);
        _withdrawn[ofEpoch][msg.sender] += amount;
        _pay(to, amount);
    }

    /// @inheritdoc ICommittee
    function feesOf(uint32 ofEpoch, address operator) public view returns (uint256) {
        address[] memory operators = _sets[ofEpoch].operators;
        for (uint256 i; i < operators.length; ++i) {
            if (operators[i] == operator) return _earned[ofEpoch] / operators.length - _withdrawn[ofEpoch][operator];
        }
        return 0;
    }

    function _pay(address payable to, uint256 amount) private {
        if (amount == 0) revert NothingToWithdraw();
        if (to == address(0)) revert TransferFailed(to);
        emit Withdrawn(msg.sender, to, amount);
        (bool sent,) = to.call{value: amount}("");
        if (!sent) revert TransferFailed(to);
    }
}
