import { expect } from "bun:test";
import { bytesToHex, getNetwork, hexToBase64 } from "@chainlink/cre-sdk";
import { addContractMock, EvmMock, HttpActionsMock, newTestRuntime, REPORT_METADATA_HEADER_LENGTH, test } from "@chainlink/cre-sdk/test";
import { type Address, stringToBytes, stringToHex } from "viem";
import example from "./config.json";
import vectors from "./vectors.json";
import { encodeReport, queryHash } from "./verdict";
import { CONSUMER_ABI, configSchema, initWorkflow, verify } from "./workflow";

const config = configSchema.parse(example);
const job = { claim: vectors.claim, passages: vectors.passages };
const [unanimous] = vectors.cases;

/** A reply is a model's text, the object in it, or an HTTP status with a gateway's body. */
function network(replies: unknown[], receiverContractExecutionStatus = "RECEIVER_CONTRACT_EXECUTION_STATUS_SUCCESS") {
  const requestSizes: number[] = [];
  const reports: string[] = [];
  HttpActionsMock.testInstance().sendRequest = (request) => {
    const seat = config.judges.findIndex((judge) => judge.url === request.url);
    const headers = request.multiHeaders;
    requestSizes.push(request.url.length + JSON.stringify(headers).length + request.body.length);
    if (headers.Authorization.values[0] !== `Bearer key ${seat}`) return { statusCode: 401 };
    const reply = replies[seat];
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    const isStatus = typeof reply === "number";
    const body = isStatus ? { error: "upstream failed" } : { choices: [{ message: { content }, finish_reason: "stop" }] };
    return { statusCode: isStatus ? reply : 200, body: hexToBase64(stringToHex(JSON.stringify(body))) };
  };
  const chain = EvmMock.testInstance(getNetwork({ chainSelectorName: config.chainSelectorName })!.chainSelector.selector);
  const consumer = addContractMock(chain, { address: config.consumer as Address, abi: CONSUMER_ABI });
  consumer.latestRound = () => vectors.round - 1;
  consumer.writeReport = ({ report }) => {
    reports.push(bytesToHex(report.rawReport.slice(REPORT_METADATA_HEADER_LENGTH)));
    return { txStatus: "TX_STATUS_SUCCESS", receiverContractExecutionStatus };
  };
  const keys = new Map(config.judges.map((judge, seat) => [judge.secretId, `key ${seat}`]));
  const runtime = newTestRuntime(new Map([["main", keys]]), {}, config);
  const run = (input: unknown) => verify(runtime, { input: stringToBytes(JSON.stringify(input)) });
  return { run, requestSizes, reports };
}

for (const { name, replies, verdict } of vectors.cases) {
  test(name, () => {
    const { run, requestSizes, reports } = network(replies);
    if (verdict) expect(JSON.parse(run(job))).toMatchObject({ ...verdict, round: vectors.round });
    else expect(() => run(job)).toThrow("judges are down");
    expect(reports).toEqual(verdict ? [encodeReport(queryHash(job.claim), verdict, vectors.round)] : []);
    expect(requestSizes).toHaveLength(3);
  });
}

test("the report has the bytes that Python gives", () => {
  const { run, reports } = network(unanimous.replies);
  run(job);
  expect(reports).toEqual([vectors.firstReport]);
});

test("a gateway's error with status 200 is an outage", () => {
  expect(() => network([200, 200, 200]).run(job)).toThrow("judges are down");
});

test("the largest prompt is within the quota, and a larger one costs no call", () => {
  const { run, requestSizes } = network(unanimous.replies);
  const padded = (bytes: number) => ({ ...job, passages: [...job.passages, "a".repeat(bytes)] });
  expect(() => run(padded(8500))).toThrow("over CRE's quota");
  expect(requestSizes).toEqual([]);
  run(padded(8000));
  expect(Math.max(...requestSizes)).toBeLessThan(10_000);
});

test("a report that the consumer refuses fails the run", () => {
  const { run } = network(unanimous.replies, "RECEIVER_CONTRACT_EXECUTION_STATUS_REVERTED");
  expect(() => run(job)).toThrow("the consumer refused it");
});

test("only the configured key may trigger it", () => {
  const [{ trigger }] = initWorkflow(config);
  expect(trigger.config.authorizedKeys.map((key) => key.publicKey)).toEqual([config.authorizedKey]);
});
