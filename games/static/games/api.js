// The public API, as the logged-in reader.

/** Resolves to the answer, or rejects with an Error that has the problem's `code` and words for the reader. */
export async function get(route, query = {}) {
  let response, body;
  try {
    response = await fetch(`/api/v1/${route}?${new URLSearchParams(query)}`, { headers: { Accept: "application/json" } });
    body = await response.json();
  } catch {
    throw new Error("The server could not be reached. Check your connection, and try again.");
  }
  if (!response.ok) throw Object.assign(new Error(body.detail), { code: body.code });
  return body;
}
