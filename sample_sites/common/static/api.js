/**
 * Call the site's JSON API: a GET, or with a body a POST.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(path, body) {
  const headers = { "Content-Type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, request);
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response.json();
}
