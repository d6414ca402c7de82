// Returns the response to a request, or throws an error if the server does not have the file.
export async function fetchOrThrow(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}
