// Only the request for this script matters: see `switchTo` in shell/offline.ts.
self.close();
