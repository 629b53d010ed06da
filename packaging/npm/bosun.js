#!/usr/bin/env node
// Starts the binary from this platform's package. Standard output is MCP's, so nothing here writes to it.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const own = require("./package.json");

const platform = `${process.platform}-${process.arch}`;
const windows = process.platform === "win32";
const holder = `${own.name}-${platform}`;

function fail(message) {
  process.stderr.write(`bosun: ${message}\n`);
  process.exit(1);
}

function findBinary() {
  if (!own.bosunPlatforms.includes(platform)) {
    fail(`${own.name} has no binary for ${platform}, only for ${own.bosunPlatforms.join(", ")}. Build bosun from source with Go.`);
  }
  let version, binary;
  try {
    version = require(`${holder}/package.json`).version;
    binary = require.resolve(`${holder}/${windows ? "bosun.exe" : "bosun"}`);
  } catch {
    const fix = own.private
      ? `Install its tarball together with that of ${own.name}.`
      : `Install ${own.name} again on this machine, without --omit=optional or --no-optional.`;
    fail(`The binary is in the package ${holder}, which is not installed. ${fix}`);
  }
  if (version !== own.version) {
    fail(`${own.name} is version ${own.version}, but ${holder} is ${version}. Install both again.`);
  }
  return binary;
}

// Connection kits tell hosts to run `npx -y` with this. An unpublished package goes by
// its folder, because in the registry its name may be a stranger's.
const env = { ...process.env, BOSUN_NPM_PACKAGE: own.private ? __dirname : own.name };
const binary = findBinary();
const args = process.argv.slice(2);

// A terminal's Ctrl-C reaches bosun too, and a second copy would end it in the middle of a change.
// On Windows kill() ends a process at once, and the console is the only source of signals.
const fromTerminal = (signal) => windows || (signal === "SIGINT" && require("node:tty").isatty(0));
const signals = ["SIGINT", "SIGTERM", "SIGHUP", windows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of signals) {
  process.on(signal, () => fromTerminal(signal) || child.kill(signal));
}

const child = spawn(binary, args, { env, stdio: "inherit" });
child.on("error", (error) => fail(`${binary} did not start (${error.code}). Check that its folder allows programs to run, or install it again.`));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
