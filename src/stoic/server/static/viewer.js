// Who has signed in. The server enforces their role, and the views leave out what it would refuse.

/** The reply of GET /me. */
export const viewer = {};

export const isAdmin = () => viewer.role === "admin";
export const isUser = () => viewer.role === "user";

/** An approver reads other senders' sessions, but cannot steer them. */
export const maySteer = (session) => isAdmin() || session.sender === viewer.sender;
