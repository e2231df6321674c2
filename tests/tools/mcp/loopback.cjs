// The reference programs listen on every interface, and have no option for it. This keeps them to loopback.
const { prototype } = require("net").Server;
const listen = prototype._listen2;
prototype._listen2 = function (_address, port, _family, ...rest) {
  return listen.call(this, "127.0.0.1", port, 4, ...rest);
};
