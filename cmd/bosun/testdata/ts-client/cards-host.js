// A chat host for the browser: it shows bosun's page through the MCP Apps bridge, and keeps what the page asks of it.
// The test that bundles this answers /read and /call through a real client.
import { AppBridge, PostMessageTransport, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";

// The specification's default, which the bridge leaves to the host.
const policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

async function post(path, params) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(params) });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

window.show = async ({ tool, input, result, refuses }) => {
  const seen = (window.seen = { links: [], messages: [], calls: [], violations: [], reads: 0 });
  const page = (await post("/read", { uri: getToolUiResourceUri(tool) })).contents[0].text;

  // With the same origin, the test can look inside.
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts allow-same-origin";
  frame.style = "display: block; width: 100%; height: 0; border: 0";
  document.body.replaceChildren(frame);
  window.page = () => frame.contentDocument;

  const capabilities = { openLinks: {}, serverResources: {}, serverTools: {}, message: { text: {} } };
  const bridge = new AppBridge(null, { name: "cards-host", version: "1" }, capabilities, { hostContext: { theme: "light" } });
  window.bridge = bridge;

  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${height}px`;
  };
  const relay = (path, params) => (refuses ? Promise.reject(new Error("Refused")) : post(path, params));
  bridge.onreadresource = (params) => relay("/read", params).finally(() => seen.reads++);
  bridge.onopenlink = async ({ url }) => {
    seen.links.push(url);
    return { isError: refuses };
  };
  bridge.onmessage = async ({ content }) => {
    seen.messages.push(content[0].text);
    return { isError: refuses };
  };
  bridge.oncalltool = (params) => {
    seen.calls.push(params.name);
    return relay("/call", params);
  };
  bridge.oninitialized = async () => {
    frame.contentDocument.addEventListener("securitypolicyviolation", (event) => seen.violations.push(event.blockedURI));
    await bridge.sendToolInput({ arguments: input ?? {} });
    await bridge.sendToolResult(result);
    seen.sent = true;
  };

  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = page.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
};
