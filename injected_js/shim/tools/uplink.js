/** The tab's connection to the registry in the proxy. It opens for the first tool. */

import { List, PAGE, PageSocket, closeSocket, later, listen, messageData } from "../shared.js";
import { parseJson, reservedUrl, scramble, sendOnSocket, slice, unpack } from "../shared.js";
import { toJson } from "./json.js";

const LONGEST_PAUSE_MS = 10000;

export const uplink = {
  socket: /** @type {WebSocket | null} */ (null),
  isOpen: false,
  isPaused: false,
  failures: 0,
  // All that a new connection must be told.
  recap: /** @type {() => List<ShimMessage>} */ (() => new List()),
  onMessage: /** @type {(message: ShimMessage) => void} */ (() => {}),
  onDown: () => {},
};

/** @param {ShimMessage} message It is dropped while the connection is down. */
export function tellProxy(message) {
  if (uplink.socket && uplink.isOpen) sendOnSocket(uplink.socket, scramble(toJson(message) ?? ""));
}

export function openUplink() {
  const ticket = PAGE.tools?.ticket;
  if (!ticket) return uplink.onDown();
  if (uplink.socket || uplink.isPaused) return;
  let socket;
  try {
    socket = new PageSocket(`ws${slice(reservedUrl("tools"), "http".length)}`);
  } catch {
    return uplink.onDown();
  }
  uplink.socket = socket;
  const onOpen = () => {
    uplink.isOpen = true;
    tellProxy({ type: "hello", ticket });
    for (const message of uplink.recap()) tellProxy(message);
  };
  /** @param {MessageEvent} event */
  const onMessage = (event) => {
    uplink.failures = 0;
    uplink.onMessage(parseJson(unpack(messageData(event))));
  };
  const onClose = () => {
    if (uplink.socket !== socket) return;
    uplink.socket = null;
    uplink.isOpen = false;
    uplink.onDown();
    const pause = 100 * 2 ** uplink.failures++;
    later(openUplink, pause < LONGEST_PAUSE_MS ? pause : LONGEST_PAUSE_MS);
  };
  listen(socket, "open", onOpen, false);
  listen(socket, "message", onMessage, false);
  listen(socket, "close", onClose, false);
}

/** @param {boolean} isPaused A page that is kept for the Back button has no tools meanwhile. */
export function pauseUplink(isPaused) {
  uplink.isPaused = isPaused;
  if (!isPaused || !uplink.socket) return;
  closeSocket(uplink.socket);
  uplink.socket = null;
  uplink.isOpen = false;
}
