// The settings, the first screen of an empty project, and the practice investigation.
export const settings = {
  Settings: "Ajustes",
  "Settings, language and appearance": "Ajustes, idioma y apariencia",
  "Model, keys and proxy": "Modelo, claves y proxy",
  Model: "Modelo",
  Network: "Red",
  "Search engines": "Buscadores",
  Services: "Servicios",
  "This computer": "Este equipo",
  "Settings are kept on this computer, outside every project. A saved key is never shown again.":
    "Los ajustes se guardan en este equipo, fuera de todos los proyectos. Una clave guardada no vuelve a mostrarse.",
  "App folder": "Carpeta de la aplicación",
  "This project": "Este proyecto",
  "Browser for captures": "Navegador de capturas",
  Screen: "Pantalla",
  Test: "Probar",
  "Save and test": "Guardar y probar",
  "Saved.": "Guardado.",
  "Remove the key": "Quitar la clave",
  "This key was given for another address. Type it again to use it with {server}.":
    "Esta clave se dio para otra dirección. Escríbela de nuevo para usarla con {server}.",
  "This value comes from {place}.": "Este valor viene de {place}.",
  "No key is saved.": "No hay ninguna clave guardada.",
  "A key is saved.": "Hay una clave guardada.",
  "It is sent only to {server}.": "Solo se envía a {server}.",

  "Only Echo needs a model. Its provider receives whatever Echo reads, so a local model is the most private.":
    "Solo Echo necesita un modelo. Su proveedor recibe todo lo que Echo lee, así que un modelo local es lo más privado.",
  "The test sends one short question, and nothing from your projects.":
    "La prueba envía una pregunta breve, y nada de tus proyectos.",
  Provider: "Proveedor",
  "Ollama, on this computer": "Ollama, en este equipo",
  "Another OpenAI-compatible server": "Otro servidor compatible con OpenAI",
  "Name of the model": "Nombre del modelo",
  "As the provider writes it. It must support tool calls.":
    "Tal como lo escribe el proveedor. Debe admitir llamadas a herramientas.",
  "Address of the server": "Dirección del servidor",
  "Address of the server, if not the usual one": "Dirección del servidor, si no es la habitual",
  "API key": "Clave de API",
  "Limits of one turn": "Límites de un turno",

  "Sites see this computer's address unless you use a proxy. Tor's is socks5://127.0.0.1:9050.":
    "Los sitios ven la dirección de este equipo, salvo que uses un proxy. El de Tor es socks5://127.0.0.1:9050.",
  "A run that has already started keeps its route.": "Una ejecución que ya ha empezado conserva su ruta.",
  "Address of the proxy": "Dirección del proxy",
  "User name at the proxy": "Usuario del proxy",
  "Password at the proxy": "Contraseña del proxy",
  "The proxy has a login, which is not shown. Type it again if you change the address.":
    "El proxy tiene usuario y contraseña, que no se muestran. Escríbelos de nuevo si cambias la dirección.",
  "Stop using this proxy": "Dejar de usar este proxy",
  "A page to fetch in the test": "Una página que visitar en la prueba",
  "Without one, the test only connects to the proxy, and does not try its login.":
    "Sin ella, la prueba solo conecta con el proxy y no comprueba su contraseña.",
  "Private hosts and DNS": "Servidores privados y DNS",

  "A test searches once for an everyday phrase, and says whether the results could be read.":
    "Una prueba busca una frase corriente y dice si se pudieron leer los resultados.",
  "These are the registers and other services that enrichers and plug-ins ask. Most need no key.":
    "Estos son los registros y otros servicios que consultan los enriquecedores y los complementos. La mayoría no necesita clave.",
  "Other settings of enrichers": "Otros ajustes de los enriquecedores",
  "has a key": "tiene clave",
  "needs a key": "necesita clave",
  "takes a key": "admite clave",

  "What do you have?": "¿Qué tienes?",
  "A name, a web address, an e-mail, a phone number or a domain.":
    "Un nombre, una dirección web, un correo, un teléfono o un dominio.",
  "A person's or a company's name": "El nombre de una persona o de una empresa",
  "Start with a spreadsheet": "Empieza con una hoja de cálculo",
  "Its rows become people and companies. You see a preview first.":
    "Sus filas pasan a ser personas y empresas. Antes verás una vista previa.",
  "Choose a spreadsheet": "Elegir una hoja de cálculo",
  "Start with a folder": "Empieza con una carpeta",
  "Its PDFs, mail, office files and scans become searchable.":
    "Podrás buscar en sus PDF, correos, archivos de oficina y escaneos.",
  "Choose the documents": "Elegir los documentos",
  "New here? Practise first": "¿Es tu primera vez? Practica antes",
  "Go from a name to a report, step by step, on a made-up site and in a project of its own.":
    "Ve de un nombre a un informe, paso a paso, en un sitio inventado y en un proyecto aparte.",
  "Start the practice investigation": "Empezar la investigación de práctica",

  Practice: "Práctica",
  "Practice investigation": "Investigación de práctica",
  "Who won berth 7?": "¿Quién ganó el muelle 7?",
  "Follow the steps in the bar above. Nothing that you do here touches your other projects.":
    "Sigue los pasos de la barra de arriba. Nada de lo que hagas aquí afecta a tus otros proyectos.",
  "Step {n} of {total}": "Paso {n} de {total}",
  "Previous step": "Paso anterior",
  "Next step": "Siguiente paso",
  "You have finished the practice investigation.": "Has terminado la investigación de práctica.",
  "Start with a name": "Empieza con un nombre",
  "You have a tip: Inés Varga left the Harbour Authority, and her new company then won berth 7. Everyone here is made up, and the site that you will read runs on this computer.":
    "Tienes un soplo: Inés Varga dejó la autoridad portuaria (Harbour Authority) y su nueva empresa ganó después el muelle 7. Aquí todo es inventado, y el sitio que vas a leer funciona en este equipo.",
  "Add Inés Varga": "Añadir a Inés Varga",
  "Capture the pages": "Captura las páginas",
  "In a real case you would right-click her and search the web. Here, add the three profiles that a search would find, and then click Capture on the right. Activity, on the left, says when they are saved.":
    "En un caso real harías clic derecho en ella y buscarías en la web. Aquí, añade los tres perfiles que daría una búsqueda y pulsa Capturar, a la derecha. Actividad, a la izquierda, dice cuándo están guardados.",
  "Add the three profiles": "Añadir los tres perfiles",
  "Show it what to read": "Enséñale qué leer",
  "Select her page and click “Point at fields”. Click her name. Click “A list”, then both employers, then Director, 2021 and now. Change “No linked node” to Organization, and “Each page describes” to Person. Name the type Profile, and save it.":
    "Selecciona su página y pulsa «Señalar campos». Haz clic en su nombre. Pulsa «Una lista», luego las dos empresas, y luego Director, 2021 y now. Cambia «Sin nodo vinculado» a Organización, y «Cada página describe» a Persona. Llama Profile al tipo y guárdalo.",
  "Select her page": "Seleccionar su página",
  "Do it for me": "Hazlo por mí",
  "Join the two Inés Vargas": "Une a las dos Inés Varga",
  "One is the name that you added, and the other is the person whom the page describes. A matching name proves nothing, so only you can merge them.":
    "Una es el nombre que añadiste y la otra, la persona que describe la página. Que el nombre coincida no prueba nada, así que solo tú puedes fusionarlas.",
  "Find a tie and check its evidence": "Encuentra un vínculo y comprueba su evidencia",
  "Select the people, right-click one and choose “What they share”. Two of them were at the Harbour Authority in the same years. Click the job under a name, and the saved page opens at that line.":
    "Selecciona a las personas, haz clic derecho en una y elige «Qué tienen en común». Dos coincidieron en Harbour Authority los mismos años. Pulsa el empleo que hay bajo un nombre y la página guardada se abrirá en esa línea.",
  "Select the people": "Seleccionar a las personas",
  "Look for a tie between the companies": "Busca un vínculo entre las empresas",
  "Add the two companies' pages and click Capture. When they are saved, click Run and choose “Find analytics and ad ids”. One id on both sites suggests that the same people run them.":
    "Añade las páginas de las dos empresas y pulsa Capturar. Cuando estén guardadas, pulsa Ejecutar y elige «Buscar ids de analítica y anuncios». Un mismo id en ambos sitios sugiere que los lleva la misma gente.",
  "Add the two companies": "Añadir las dos empresas",
  "See what a failure looks like": "Mira cómo es un fallo",
  "Add the members' page and click Capture. Activity says “login required”, and never that nothing was found. To go on, click “Log in” there. The user name and the password are both demo.":
    "Añade la página de socios y pulsa Capturar. Actividad dice «requiere sesión», y nunca que no se encontró nada. Para seguir, pulsa allí «Iniciar sesión». El usuario y la contraseña son demo.",
  "Add the members' page": "Añadir la página de socios",
  "Write the report": "Escribe el informe",
  "Select what you found and click “Add to the report”. Then click Report at the top right, write between the findings and download it. Each finding cites a numbered source. For a real case, click the project's name at the top left and start a new project.":
    "Selecciona lo que encontraste y pulsa «Añadir al informe». Luego pulsa Informe, arriba a la derecha, escribe entre los hallazgos y descárgalo. Cada hallazgo cita una fuente numerada. Para un caso real, pulsa el nombre del proyecto, arriba a la izquierda, y crea uno nuevo.",
};
