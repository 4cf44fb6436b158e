// From the judges' replies to the report. vectors.json holds these rules to those in oracle/core/.
import { encodeAbiParameters, type Hex, keccak256, parseAbiParameters, stringToHex } from "viem";
import { z } from "zod";

const ANSWERS = ["TRUE", "FALSE", "UNVERIFIABLE"] as const;
const MIN_QUOTE_WORDS = 4;

/** A judge that is up but gives no usable reply has FAILED. One that is DOWN might still have answered. */
export type Ballot = { answer: (typeof ANSWERS)[number] | "FAILED" | "DOWN"; confidence: number };
export type Verdict = { answer: string; confidence: number; modelCount: number; rejected: boolean };

const opinionSchema = z.object({
  answer: z.string().trim().toUpperCase().pipe(z.enum(ANSWERS)),
  // 0.9 may mean 90 or 1, and choosing would be a guess.
  confidence: z.literal(0).or(z.number().min(1).max(100)),
  quotes: z.array(z.string()).catch([]),
});

export function canonicalText(text: string): string {
  const words = text.replace(/\p{Cf}/gu, "").normalize("NFC").split(/[\s\x1c-\x1f\x85]+/);
  return words.filter(Boolean).join(" ");
}

export function queryHash(claim: string): Hex {
  return keccak256(stringToHex(canonicalText(claim)));
}

/** TRUE or FALSE with no real quote counts as UNVERIFIABLE. */
export function castBallot(reply: string, passages: string[]): Ballot {
  let opinion: z.infer<typeof opinionSchema>;
  try {
    opinion = opinionSchema.parse(JSON.parse(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1)));
  } catch {
    return { answer: "FAILED", confidence: 0 };
  }
  const isQuoted = opinion.quotes.some((quote) => passages.some((passage) => standsIn(quote, passage)));
  if (opinion.answer !== "UNVERIFIABLE" && !isQuoted) return { answer: "UNVERIFIABLE", confidence: 0 };
  return { answer: opinion.answer, confidence: Math.round(opinion.confidence) };
}

/** The answer of more than half of the panel. Null is an outage, which is no answer. */
export function tally(ballots: Ballot[]): Verdict | null {
  const needed = Math.max(2, Math.floor(ballots.length / 2) + 1);
  const giving = (answer: string) => ballots.filter((ballot) => ballot.answer === answer);
  const [most] = ANSWERS.map(giving).sort((first, second) => second.length - first.length);
  if (most.length >= needed) {
    const confidence = Math.round(most.reduce((sum, ballot) => sum + ballot.confidence, 0) / most.length);
    return { answer: most[0].answer, confidence, modelCount: most.length, rejected: false };
  }
  if (most.length + giving("DOWN").length >= needed) return null;
  return { answer: "UNVERIFIABLE", confidence: 0, modelCount: 0, rejected: true };
}

export function encodeReport(hash: Hex, verdict: Verdict, round: number): Hex {
  const { answer, confidence, modelCount, rejected } = verdict;
  const types = parseAbiParameters("bytes32, string, uint8, uint8, bool, uint32");
  return encodeAbiParameters(types, [hash, answer, confidence, modelCount, rejected, round]);
}

/** Whole words only: "able to fly there" does not stand in "unable to fly there", nor "10" in "10,000". */
function standsIn(quote: string, passage: string): boolean {
  const wanted = canonicalText(quote);
  const escaped = wanted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}][.,'’]?)${escaped}(?![.,'’]?[\\p{L}\\p{N}])`, "iu");
  return wanted.split(" ").length >= MIN_QUOTE_WORDS && whole.test(canonicalText(passage));
}
