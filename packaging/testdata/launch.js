// Usage: node launch.js FOLDER FIELDS
// Prints the command, arguments and environment that a host makes of an unpacked bundle and its filled fields.
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";

const [extensionPath, fields] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`));
const launch = await getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig: JSON.parse(fields), pathSeparator: "/" });
console.log(JSON.stringify(launch));
