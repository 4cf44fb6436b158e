// Serves @ethereumjs/vm over JSON-RPC on a free loopback port, with one block for each transaction.
// Arguments: the hardfork, the gas cap of calls and estimates, and the addresses to fund.
import { createServer } from "node:http";
import { createBlock } from "@ethereumjs/block";
import { createCustomCommon, Mainnet } from "@ethereumjs/common";
import { createLegacyTx, createTxFromRLP } from "@ethereumjs/tx";
import { bytesToHex, createAccount, createAddressFromString, createZeroAddress, hexToBytes } from "@ethereumjs/util";
import { createVM, runTx } from "@ethereumjs/vm";

const [hardfork, gasCap, ...funded] = process.argv.slice(2);
const CHAIN_ID = 31337;
const BASE_FEE = 10n ** 9n;
const common = createCustomCommon({ chainId: CHAIN_ID }, Mainnet, { hardfork });
const vm = await createVM({ common });
const state = vm.stateManager;
const hex = (number) => `0x${number.toString(16)}`;
const account = async (address) => (await state.getAccount(createAddressFromString(address))) ?? createAccount({});
for (const address of funded) {
  await state.putAccount(createAddressFromString(address), createAccount({ balance: 10n ** 22n }));
}

const blocks = [];
const receipts = new Map();
let secondsAhead = 0;
blocks.push(nextBlock());

function nextBlock() {
  const timestamp = Math.floor(Date.now() / 1000) + secondsAhead;
  const header = { number: blocks.length, timestamp, gasLimit: 60_000_000, baseFeePerGas: BASE_FEE };
  return createBlock({ header }, { common, skipConsensusFormatValidation: true });
}

async function simulate({ from, to, data, value }, gasLimit) {
  const tx = createLegacyTx({ to, data, value, gasLimit, gasPrice: BASE_FEE }, { common, freeze: false });
  tx.getSenderAddress = () => (from ? createAddressFromString(from) : createZeroAddress());
  await state.checkpoint();
  try {
    return await runTx(vm, { tx, block: nextBlock(), skipNonce: true, skipBalance: true });
  } finally {
    await state.revert();
  }
}

async function atTheCap(call) {
  const most = BigInt(gasCap);
  const result = await simulate(call, most);
  const { exceptionError, returnValue } = result.execResult;
  if (exceptionError?.error === "revert" && returnValue.length) {
    throw { code: 3, message: "execution reverted", data: bytesToHex(returnValue) };
  }
  if (exceptionError) throw { code: -32000, message: `gas required exceeds allowance (${most})` };
  return result;
}

const methods = {
  eth_chainId: () => hex(CHAIN_ID),
  eth_blockNumber: () => hex(blocks.length - 1),
  eth_maxPriorityFeePerGas: () => "0x0",
  eth_getBalance: async (address) => hex((await account(address)).balance),
  eth_getTransactionCount: async (address) => hex((await account(address)).nonce),
  eth_getCode: async (address) => bytesToHex(await state.getCode(createAddressFromString(address))),
  eth_call: async (call) => bytesToHex((await atTheCap(call)).execResult.returnValue),
  eth_getTransactionReceipt: (hash) => receipts.get(hash) ?? null,
  eth_getTransactionByHash: (hash) => (receipts.has(hash) ? { hash } : null),
  evm_increaseTime: (seconds) => (secondsAhead += seconds),

  eth_getBlockByNumber(tag) {
    const block = tag === "pending" ? nextBlock() : blocks.at(tag === "latest" ? -1 : Number(tag));
    return block ? { ...block.header.toJSON(), hash: bytesToHex(block.hash()) } : null;
  },

  // As geth does: a search upward from what the call used at the cap, to within 1.5%.
  async eth_estimateGas(call) {
    let low = (await atTheCap(call)).totalGasSpent - 1n;
    let high = BigInt(gasCap);
    for (let guess = (low * 101n) / 100n; (high - low) * 1000n > high * 15n; ) {
      const failed = await simulate(call, guess).then((result) => result.execResult.exceptionError, () => true);
      if (failed) low = guess;
      else high = guess;
      guess = (low + high) / 2n < 2n * low ? (low + high) / 2n : 2n * low;
    }
    return hex(high);
  },

  async eth_sendRawTransaction(raw) {
    const [tx, block] = [createTxFromRLP(hexToBytes(raw), { common }), nextBlock()];
    const result = await runTx(vm, { tx, block });
    blocks.push(block);
    const place = { transactionHash: bytesToHex(tx.hash()), blockNumber: hex(block.header.number) };
    receipts.set(place.transactionHash, {
      ...place,
      blockHash: bytesToHex(block.hash()),
      status: hex(result.receipt.status),
      gasUsed: hex(result.totalGasSpent),
      effectiveGasPrice: hex(BASE_FEE),
      contractAddress: result.createdAddress?.toString() ?? null,
      logs: result.receipt.logs.map(([address, topics, data]) => ({
        ...place,
        address: bytesToHex(address),
        topics: topics.map(bytesToHex),
        data: bytesToHex(data),
      })),
    });
    return place.transactionHash;
  },

  eth_getLogs: ({ fromBlock, toBlock, address, topics = [] }) =>
    [...receipts.values()]
      .filter(({ blockNumber }) => Number(fromBlock) <= Number(blockNumber) && Number(blockNumber) <= Number(toBlock))
      .flatMap((receipt) => receipt.logs)
      .filter((log) => [address].flat().some((wanted) => wanted.toLowerCase() === log.address))
      .filter((log) => topics.every((wanted, place) => !wanted || [wanted].flat().includes(log.topics[place]))),

  test_lastReceipt: () => [...receipts.values()].at(-1),
};

async function answer({ id, method, params }) {
  try {
    return { jsonrpc: "2.0", id, result: await methods[method](...params) };
  } catch ({ code, message, data }) {
    return { jsonrpc: "2.0", id, error: { code: Number.isInteger(code) ? code : -32000, message, data } };
  }
}

// There is one state, so calls take turns.
let turn = Promise.resolve();
const server = createServer(async (request, response) => {
  const call = JSON.parse(Buffer.concat(await request.toArray()));
  turn = turn.then(async () => response.end(JSON.stringify(await answer(call))));
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
