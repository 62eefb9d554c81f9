import { chain, check, equal, has, step, webhook } from "../kit.mjs";

const completion = (message, finish_reason) => ({
  choices: [{ message: { role: "assistant", ...message }, finish_reason }],
});
const saying = (content, reason = "stop") => completion({ content }, reason);
const calling = (name, input) =>
  completion({ tool_calls: [{ id: "call", function: { name, arguments: JSON.stringify(input) } }] }, "tool_calls");

export default ({ open }) => {
  /** Gives an Agent step on a model of its own, which repeats its last reply, and the requests that this gets. */
  async function agentOn(data, config, ...replies) {
    const { url, calls } = open.route((_request, count) => ({ json: replies[count - 1] ?? replies.at(-1) }));
    const connection = url.split("/").at(-1);
    await data("POST", "/connections", { name: connection, baseUrl: url });
    return { calls, flow: chain(step("ask", "agent", { connection, model: "small", prompt: "Hello", ...config })) };
  }
  return [
    {
      name: "half a reply is no result",
      async play({ data, run }) {
        const { flow } = await agentOn(data, {}, saying("You owe 1", "length"));
        await run({ flow, expect: { status: "failed" } });
      },
    },
    {
      name: "a reply off the schema is asked for once more",
      async play({ data, run }) {
        const schema = { type: "object", properties: { count: { type: "integer" } } };
        const { flow, calls } = await agentOn(data, { schema }, saying('{"count": "two"}'), saying('{"count": 2}'));
        await run({ flow, expect: { output: { count: 2 } } });
        equal(calls.length, 2);
      },
    },
    {
      name: "an agent's tool runs, and its replay asks nobody",
      async play({ data, api, publish }) {
        const { id: scriptId } = await data("POST", "/automate/scripts", {
          name: "Double",
          code: "return $data.n * 2",
        });
        await data("POST", "/tools", { name: "twice", type: "script", scriptId });
        const replies = [calling("twice", { n: 2121 }), saying("Doubled")];
        const { flow, calls } = await agentOn(data, { tools: ["twice"], session: "one" }, ...replies);
        const { id, post } = await publish(webhook(flow));
        equal((await post("{}")).json, "Doubled");
        check(calls[1].text, has("4242"), "the second request");
        check((await api("POST", `/flows/${id}/replay`, {})).text, has('"verdict":"same"'), "replay");
        equal(calls.length, 2);
      },
    },
  ];
};
