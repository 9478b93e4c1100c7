export const echo = {
  Conversation: "Conversación",
  "New conversation": "Nueva conversación",
  "Ask Echo": "Pregunta a Echo",
  "It can search, capture and read for you, and asks before it logs in, deletes or does anything large.":
    "Puede buscar, capturar y leer por ti, y pregunta antes de iniciar sesión, borrar o hacer algo grande.",
  Stop: "Detener",
  Send: "Enviar",
  "no such node": "ese nodo no existe",
  "Echo asks for your approval": "Echo pide tu aprobación",
  Approve: "Aprobar",
  Decline: "Rechazar",
  approved: "aprobado",
  "not approved": "no aprobado",
  "The answer was cut off. What Echo did so far is kept.": "La respuesta se cortó. Lo que Echo ya hizo se conserva.",
  "Stopped. What Echo did so far is kept.": "Detenido. Lo que Echo ya hizo se conserva.",

  "Choose a model": "Elegir un modelo",
  "Change the model": "Cambiar el modelo",
  "The run {run}": "La ejecución {run}",
  Image: "Imagen",
  "Open {host}?": "¿Abrir {host}?",
  "Open in my browser": "Abrir en mi navegador",
  "Echo wrote this address, and a page that it read may have told it to. The site will see all of it, and your own browser does not use this program's proxy.":
    "Echo escribió esta dirección, y puede que se lo pidiera una página que leyó. El sitio la verá entera, y tu navegador no usa el proxy de este programa.",
};
