// Passes OpenClaw's events to `verifyme hook openclaw`, which makes every decision.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

// OpenClaw blocks a tool whose gate takes over 15 seconds, so we give up first.
const HOOK_MS = 12_000;
const TURN_MS = 150_000;
const TOOL_MS = 600_000;

const tools = JSON.parse(readFileSync(new URL("./tools.json", import.meta.url), "utf8"));
const isHint = (block) => block?.type === "text" && block.verifymeHint === true;

export default definePluginEntry({
  id: "verifyme",
  name: "VerifyMe",
  description: "Checks an agent's claims against its receipts, and gates its tools by reputation.",
  register(api) {
    const [program, ...words] = api.pluginConfig?.command ?? ["verifyme", "hook", "openclaw"];
    const objections = new Map();

    // Never throws: a throw would block the tool, or replace its output.
    async function ask(event, context, fields, timeout) {
      try {
        const agent = context?.agentId ?? "main";
        const cwd = context?.workspaceDir ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, agent);
        const request = { event, agent, cwd, session: context?.sessionId ?? context?.sessionKey, ...fields };
        const options = { timeout, cwd: existsSync(cwd) ? cwd : undefined, maxBuffer: 1 << 24 };
        const output = await new Promise((resolve, reject) => {
          const child = execFile(program, words, options, (error, out) => (error ? reject(error) : resolve(out)));
          child.stdin.on("error", () => {});
          child.stdin.end(JSON.stringify(request));
        });
        return JSON.parse(output || "{}");
      } catch (error) {
        const failure = `VerifyMe did not answer (${error.code ?? error.signal ?? error.name}).`;
        api.logger.warn(`${failure} Run \`verifyme install openclaw\` again.`);
        return { failure };
      }
    }

    api.on("before_tool_call", async (event, context) => {
      const call = { tool: event.toolName, arguments: event.params };
      const { refusal, warning, failure } = await ask("before_call", context, call, HOOK_MS);
      if (warning) api.logger.warn(warning);
      const blockReason = refusal ?? (api.pluginConfig?.failClosed ? failure : undefined);
      if (blockReason) return { block: true, blockReason };
    });

    api.registerAgentToolResultMiddleware(
      async ({ toolCallId, toolName, args, isError, result }, context) => {
        const call = { id: toolCallId, tool: toolName, arguments: args, result: { ...result, isError } };
        const { hint } = await ask("after_call", context, call, HOOK_MS);
        if (!hint || !Array.isArray(result?.content)) return;
        const block = { type: "text", text: hint, verifymeHint: true };
        return { result: { ...result, content: [...result.content, block] } };
      },
      { runtimes: ["openclaw", "codex"] },
    );

    api.on("tool_result_persist", ({ message }) => {
      if (!Array.isArray(message?.content) || !message.content.some(isHint)) return;
      return { message: { ...message, content: message.content.filter((block) => !isHint(block)) } };
    });

    api.on(
      "before_agent_finalize",
      async (event, context) => {
        const turn = { session: event.sessionId, messages: event.messages, reply: event.lastAssistantMessage };
        const { objection } = await ask("after_turn", context, turn, TURN_MS);
        const sessionKey = event.sessionKey ?? context?.sessionKey;
        objections.delete(sessionKey);
        if (!objection) return;
        // OpenClaw drops a revision once the turn has had a side effect. So the user is told too,
        // with the reply, and the model at its next turn.
        objections.set(sessionKey, objection);
        return { action: "revise", reason: objection, retry: { instruction: objection, maxAttempts: 1 } };
      },
      { timeoutMs: TURN_MS + 5_000 },
    );

    api.on("before_prompt_build", async (_event, context) => {
      const { objection } = await ask("before_turn", context, {}, HOOK_MS);
      if (objection) return { prependContext: objection };
    });

    api.on("reply_payload_sending", ({ payload, kind, sessionKey }) => {
      const objection = objections.get(sessionKey);
      if (!objection || kind !== "final") return;
      objections.delete(sessionKey);
      return { payload: { ...payload, text: `${payload.text ?? ""}\n\n${objection}` } };
    });

    for (const { name, description, parameters } of tools) {
      const create = (context) => ({
        name: `verifyme_${name}`,
        label: `VerifyMe ${name}`,
        description,
        parameters,
        async execute(_id, given) {
          const { result, error, failure } = await ask("tool", context, { tool: name, arguments: given }, TOOL_MS);
          if (!result) throw new Error(error ?? failure ?? "VerifyMe gave no result.");
          return { content: [{ type: "text", text: JSON.stringify(result) }], details: { result } };
        },
      });
      api.registerTool(create, { name: `verifyme_${name}` });
    }
  },
});
