// Puts a query right on its way to the search's worker, so that a flag or a name finds its entry.

const send = Worker.prototype.postMessage;

// A leading hyphen would mean "without this word". The worker removes escapes twice.
const HYPHEN = String.raw`\\\-`;

function asIndexed(query) {
  return query
    .replace(/\(\)?/g, " ")
    .replace(/\bwordturn\.(?=\w)/g, "wt.")
    // The whole name counts for more than a longer one that begins with it.
    .replace(/(?<!\S)(wt\.\w+|--?[a-z][\w-]*)/g, "$1^10 $1")
    .replace(/(?<!\S)--?[a-z][\w-]*/g, (flag) => flag.replaceAll("-", HYPHEN));
}

Worker.prototype.postMessage = function (message) {
  const isQuery = typeof message.data === "string";
  send.call(this, isQuery ? { ...message, data: asIndexed(message.data) } : message);
};
