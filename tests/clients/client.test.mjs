// Run by test_typescript.py, beside the installed package and against a running service.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "support-memory-client";

const { SUPPORT_MEMORY_URL: url, SUPPORT_MEMORY_KEY: key } = process.env;
const memory = new Client(url, { key, timeoutMs: 120_000 });
const customer = "ts/müş teri?#%2F";

test("a ticket from sending to erasure", async () => {
  const ticket = {
    id: "ts/T 1",
    customer: { id: customer },
    outcome: "resolved",
    messages: [
      { role: "customer", text: "The barcode scanner types every code twice into the form." },
      { role: "agent", text: "Turn off continuous mode in the scanner settings and restart it." },
      { role: "customer", text: "That fixed it, thanks!" },
    ],
  };
  const report = await memory.submitAndWait(ticket);
  assert.deepEqual(await memory.ticket(ticket.id), report);
  assert.equal((await memory.submitTicket(ticket)).status, "done");
  assert.equal((await memory.submitBatch([ticket]))[0].id, ticket.id);
  assert.ok((await memory.stats()).tickets.done > 0);
  await assert.rejects(memory.retryTicket(ticket.id), { status: 409 });

  const question = "The scanner types every code twice";
  assert.match((await memory.context(customer, question)).context, /continuous mode/);
  assert.equal((await memory.search(customer, question, { limit: 1 }))[0].ticket_id, ticket.id);
  const [fix] = await memory.searchResolutions(question, { limit: 1 });
  assert.equal(fix.id, report.resolution.id);
  assert.ok((await memory.giveFeedback(fix.id, customer, { helped: true })).helped);
  assert.equal((await memory.exportCustomer(customer)).tickets.length, 1);
  assert.ok((await memory.deleteTicket(ticket.id)).deleted);
  await memory.eraseCustomer(customer);
  await assert.rejects(memory.exportCustomer(customer), { status: 404 });
});

test("facts", async () => {
  const fact = await memory.addFact(90418, "Prefers a call");
  const corrected = await memory.correctFact(90418, fact.id, "Prefers e-mail");
  assert.deepEqual(await memory.facts(90418), [corrected]);
  await assert.rejects(memory.deleteFact(90418, ".."), /more than spaces and dots/);
  await memory.deleteFact(90418, corrected.id);
  assert.deepEqual(await memory.facts(90418), []);
});

test("text tools and conversations", async () => {
  const safe = await memory.anonymize("Mara can't log in", { customer: { name: "Mara" } });
  assert.doesNotMatch(safe.text, /Mara/);
  const messages = [{ role: "user", content: "Hi" }];
  assert.deepEqual((await memory.window(messages)).messages, messages);
  assert.deepEqual(await memory.conversations("ts-quiet"), []);
  await assert.rejects(memory.reportOutcome("c", "ts-quiet", { rating: 9 }), (error) => {
    assert.deepEqual([error.name, error.status], ["ApiError", 422]);
    assert.equal(error.errors[0].field, "rating");
    return Boolean(error.requestId);
  });
});

const status = (code, headers) => () => new Response("", { status: code, headers });
const dropped = () => Promise.reject(new TypeError("fetch failed"));
const silent = (_url, { signal }) =>
  new Promise((_resolve, reject) => {
    const keepAlive = setTimeout(() => {}, 60_000);
    signal.onabort = () => {
      clearTimeout(keepAlive);
      reject(signal.reason);
    };
  });

async function attempts(call, failure) {
  let made = 0;
  const fetch = async (...request) => (made++ ? Response.json({}) : failure(...request));
  await new Client(url, { key, fetch, timeoutMs: 20, slowTimeoutMs: 20 })[call]("T").catch(() => {});
  return made;
}

test("only safe failures are retried", async () => {
  const failures = [
    [status(429), 2, 2],
    [status(503), 2, 1],
    [dropped, 2, 1],
    [silent, 1, 1],
    [status(500), 1, 1],
    [status(503, { "Retry-After": "3600" }), 1, 1],
  ];
  for (const [failure, ...expected] of failures) {
    const made = await Promise.all(["ticket", "deleteTicket"].map((c) => attempts(c, failure)));
    assert.deepEqual(made, expected);
  }
});

test("a time-out is named", async () => {
  const client = new Client(url, { key, fetch: silent, timeoutMs: 20 });
  await assert.rejects(client.stats(), { name: "Unreachable", message: /within 20 ms/ });
});
