// Usage: node client.js BOSUN [ARGS...], or node client.js URL TOKEN
// Lists the tools, plans a deletion, declines it, approves it, and prints what it saw as JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const report = { questions: [], progress: [] };
const answers = [{ action: "decline" }, { action: "accept", content: { confirmed: true } }];

const client = new Client({ name: "ts-client", version: "1" }, { capabilities: { elicitation: { form: {} } } });
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  report.questions.push(params.message);
  return answers.shift();
});
await client.connect(
  command.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(command), { requestInit: { headers: { Authorization: `Bearer ${args[0]}` } } })
    : new StdioClientTransport({ command, args, env: process.env }),
);

// Once it has listed the tools, the client checks each result against its output schema.
report.tools = (await client.listTools()).tools.map((tool) => tool.name);

async function call(name, input, options) {
  return (await client.callTool({ name, arguments: input }, undefined, options)).structuredContent;
}

async function owned() {
  const found = await call("arr_library_query", { view: "movies", query: "nosferatu", fresh: true });
  return found.applications[0].data.items;
}

const movie = (await owned())[0].reference;
await call("arr_release_search", { target: "radarr_movie", movie }, { onprogress: ({ message }) => report.progress.push(message) });

const planned = await call("arr_library_change", {
  intent: "delete_media",
  mode: "plan",
  items: [movie],
  deleteFiles: true,
  addImportListExclusion: false,
});
report.afterPlan = (await owned()).length;

const apply = { mode: "apply", plan: planned.mutation.plan };
report.declined = await call("arr_library_change", apply);
report.afterNo = (await owned()).length;
report.applied = await call("arr_library_change", apply);
report.afterYes = (await owned()).length;

await client.close();
console.log(JSON.stringify(report));
