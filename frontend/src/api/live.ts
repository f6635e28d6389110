import type { Query } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { queryClient } from "./client";

const PAUSE_MS = 400;
const LONGEST_RETRY_MS = 4000;

/** Marks a query that is too costly, or too disruptive, to run again on every change. A purge still runs it. */
export const NOT_LIVE = { meta: { live: false }, refetchOnWindowFocus: false };

/** For what changes without an event: an agent's reads are not announced. */
export const POLLED = { refetchInterval: 5000 };

/** One round at a time, so that a stream of changes cannot keep cancelling the fetches that would show it. */
function refresher(predicate: (query: Query) => boolean) {
  let isWanted = false;
  let isRunning = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      // A fetch that is already under way may have read before the change.
      isWanted = queryClient.isFetching({ predicate }) > 0;
      await queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
    isRunning = false;
  };
}

export const refreshAll = refresher((query) => query.meta?.live !== false);
const refreshStatus = refresher((query) => query.queryKey[1] === "/api/v1/status");

/** No purged text may stay on screen or in a cache, so this spares no query. */
function dropPurged(): void {
  queryClient.removeQueries({ type: "inactive" });
  void queryClient.invalidateQueries({ predicate: (query) => query.meta?.live === false });
}

/** Keeps every query current, and returns whether the daemon is in touch. Each `hello` catches up on what was missed. */
export function useLiveUpdates(): boolean {
  const [isConnected, setConnected] = useState(true);
  useEffect(() => {
    let socket: WebSocket;
    let timer: number | undefined;
    let lull: number | undefined;
    let failures = 0;
    const connect = () => {
      socket = new WebSocket(`ws://${location.host}/ws`);
      socket.onmessage = (message) => {
        const { type } = JSON.parse(message.data);
        // A purge may also have happened while the connection was lost.
        if (type === "purged" || failures > 0) dropPurged();
        failures = 0;
        setConnected(true);
        if (type !== "progress") return void refreshAll();
        void refreshStatus();
        // Background work changes things that are not versions, such as outdated marks and the queue.
        clearTimeout(lull);
        lull = window.setTimeout(refreshAll, PAUSE_MS);
      };
      socket.onclose = () => {
        setConnected(false);
        void refreshStatus();
        timer = window.setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS));
      };
    };
    connect();
    return () => {
      clearTimeout(timer);
      clearTimeout(lull);
      socket.onclose = null;
      socket.close();
    };
  }, []);
  return isConnected;
}
