# ruff: noqa: RUF001
"""Words that are often sung, and the fixed texts of the Latin rite. Accents and capitals do not count."""

FREQUENT = {
    "latin": """
        et in est non ad qui dominus deus domine te me de ut cum tu nobis quia alleluia eius dei nos mea meus tua
        tuum sunt ex per pro quae quod domini deo super omnes mihi tibi meum tuam suum sua ecce ave maria virgo mater
        sancta sancte gloria christe iesu filius amen a ab o sed quoniam sicut enim autem ergo quam quem cuius hic hoc
        haec illi illa eum eos eorum ei vos vobis nostri nostra nostrum noster omnia omnium omnibus terra terram caeli
        coelum caelorum saecula semper nunc hodie die dies dixit dicens dicentes erat erit esse fuit facta factus fecit
        veni venite salve regina rex regem gratia plena benedicta benedictus beata beatus anima animam cor corde corpus
        verbum spiritus pater patris nomen nomine misericordia misericordiam miserere laudate laudem laus cantate
        gaude gaudete gaudium exultate exaudi clamavi libera ora intercede peccatoribus peccata salutem salvator vita
        vitae mortis mortem lux lumen pacem aeterna aeternum angeli angelorum populum populi gentes israel ierusalem
        virginis virginum mulieribus fructus ventris dulcis pia clemens spes amica pulchra oculos manus faciem vocem
        iustitia iustus veritas virtutem magna magnum sanguine crucem lacrimosa dolorosa stella maris flos atque neque
        usque inter ante apud sine sub propter secundum tuis meis suis nostris quibus ipse tuorum meorum sanctorum
        inimici confitebor speravi orationem tribulatione sacramentum mirabilia habitabit resurrexit natus puer
        """,
    "italian": """
        e che di il la non mi a in io per si mio un le al del ch'io d'amor se ma più con o mia da ti tu è cor amor me
        te lo i gli ne come sì ben pur già poi ogni quel quella questo questa chi ove quando così sempre mai or ora
        ancor perché dunque tanto tutto tutti nel nella della dell' alla degli dei sua suo tuo tua miei voi noi lei lui
        vostro vostri sono son ho ha fa fu sei sia era può vuol voglio vorrei posso deh ahi ohimè lasso amore core
        cuore occhi donna madonna bella bel bello begli dolce dolci dolcezza caro cara vita morte morir morire moro
        anima alma ciel cielo sole luce stelle terra mondo giorno notte tempo pace guerra pietà dolor dolore pianto
        piango lagrime sospiri sospirar pena pene tormento martire foco fiamma ardo ardore desio speranza pensier
        gioia piacer diletto contento felice lieto misero crudel crudele cruda fede petto seno viso volto sguardo
        bocca baci mano fiori fior erba vento aura onde acque augelli ninfe pastori amante amanti vago vaghi gentil
        leggiadra soave veggio veder vedi sento dir dice canto cantar vieni viene lascia lasciate fuggir partir torna
        senza fra tra sopra dentro mentre forse altro altra nostro meco seco qual quanto ecco addio padre figlio
        signor dio giammai bellezza ragione nessun niente essere avere fatto stato uomo cosa meglio giusto grazia
        """,
    "french": """
        de et la le je que les en un vous qui est ne mon a à des du me pas ma dans pour au ce il plus tout se si sur
        une mais tu par moi nous mes son sa ses ton ta tes toi te j'ai c'est qu'il d'un l'amour n'est qu'elle elle on
        comme bien sans quand où ou aux avec car donc point rien tant trop très tous toute toujours jamais encore
        votre notre leur cette ces lui suis sont ont fait faire faut veux veut peut puis voir vois dit dire être avoir
        était sera viens vient coeur amour amours aime aimer belle beau beauté doux douce yeux âme ciel cieux nuit jour
        jours soir soleil fleur fleurs rose printemps oiseau bois vent mer eau ombre rêve baiser bonheur douleur pleurs
        larmes mort mourir vie temps monde dieu seigneur chante chanson voix petit grand joie plaisir hélas adieu
        ainsi aussi sous vers chez depuis pourquoi autre chose quelque heureux souvenir lumière enfant femme
        cueur cuer dame ay j'ay moy toy mercy amy amye ie vostre nostre estre faict doulx doulce doulceur joye
        regretz dueil espoir desir plaisance maistresse tousjours aultre aultres vueil voy scay quant mieulx ung
        nul onques ains mais souvent loyaument servir grace fortune mal maulx peine confort tristesse languir gentil
        pouvoir vouloir pensée seulement nullement puisque celle celuy amoureux gracieux joyeux mignonne
        """,
    "german": """
        und die der ich in das ein du nicht ist mein mit den es zu mir so dich mich sie dem im wie auf dir er sich von
        dein wir uns an was nun doch auch da wenn o des nur noch all alle alles mein meine meinem meinen deine deinen
        sein seine eine einen einem aus bei nach vor für durch über um am vom zum zur ihr ihm ihn man wer wo als dass
        denn aber hat hab habe bin bist sind war wird werden will soll kann muss mag lass komm kommt geht gehen steht
        sehen sieh singt singen ach wohl schon nie nimmer immer wieder mehr sehr hier dort hin her kein nichts ganz
        herz herzen liebe lieb lieben liebchen gott gottes herr jesu christ himmel erde welt seele geist leben tod
        nacht tag zeit ewigkeit ewig licht sonne mond sterne wald blumen rosen frühling vöglein wind wasser meer
        augen hand brust traum tränen schmerz leid freude freuden lust glück ruh frieden gnade sünde ehre lob preis
        vater mutter kind sohn mädchen mensch menschen könig wort lied schön schöne süss still leise tief hoch gross
        gut treu heilig selig fröhlich allein zurück vergessen verlassen gegeben geboren gewesen unser unsre euch
        dieser diese weil ohne gleich recht macht nehmen bringt schlaf morgen abend sehnsucht hoffnung zwischen
        """,
    "english": """
        the and i to of a my in you is that me thy with for it all thou be love not on so thee but he we his your as
        her no will are was when she o from by our shall have this they what there do now let like come can at or if
        one then their them him us who where how more than may yet still never ever again away down up out over
        through upon into while which would should could had hath doth art were been am don't i'm it's i'll can't
        you're go gone see know say said tell make take give sing singing hear think want got just only every
        heart lord god night day light life death time world heaven earth soul eyes sweet fair dear little old good
        true bright long high deep sleep dream song joy sorrow tears sun moon stars sky sea wind flowers spring
        morning rose king glory praise holy jesus christ father mother child man lady baby girl home hand name way
        here these those some other nothing something without before though thought why alone always together well
        oh yeah feel right back look find rest peace grace beauty happy golden gentle shining falling water
        """,
    "spanish": """
        de que y la el en no a mi me los se por un con las del es su tu te lo al mas si yo una para sin como pues ya
        mis tus sus le nos qué quien cuando donde porque todo toda todos tan muy bien mal ay soy eres está estoy son
        ser fue hay he ha tengo tiene quiero quiere puedo puede ver vez voy vamos ven dame dice hace amor amores
        corazón vida muerte alma ojos dios señor señora niño niña madre virgen cielo tierra noche día sol luna luz
        agua mar flores dolor pena penas llorar morir cantar querer siempre nunca nada aquí ahora hermosa dulce triste
        bueno nuestro vuestro esta este aquel ella ellos mujer hombre tiempo mundo beso sueño mucho hasta desde
        pero aunque también después entonces otro otra cosa puesto fuego nuevo vuelve muero duerme pierdo siento
        llama llega lleva llanto hijo mejor lejos dejar mujeres cuidado ciudad verdad nacido querido perdido olvido
        caballero zagala pastores morena esperanza razón pasión canción ojuelos cabellos mañana pequeño años estaba
        había decir hacer hablar pensamiento sufrir vivir conmigo contigo ninguno algunos buenos días nosotros
        """,
    "portuguese": """
        de que e o a não do da em um uma meu minha eu me se os as com por para no na é mais te teu tua seu sua você
        ao dos das nos pelo pela quem quando como sem só já bem tão tudo sou são foi tem tenho vou vai vem quero
        amor coração vida olhos deus senhor senhora saudade noite dia céu mar terra lua flor dor alma morrer cantar
        chorar sempre nunca ainda assim muito depois então ela ele nossa meus minhas esta isso coisa paixão sonho
        """,
    "polish": """
        i w nie się na z że to do a o mój moja moje co jak ja ty mi mnie ci cię ciebie tak już po za od ale bo czy
        gdy gdzie tam tu ten ta te jest był była będzie są ma mam niech by tylko jeszcze zawsze nigdy przez przy
        nad pod bez dla nas nam nasz naszego twój twoja twoje swoje jego jej go mu ich który która wszystko wszyscy
        serce serca miłość kocham kochanie bóg boże boga pan panie pana jezu chryste maryja panno matko święty
        niebo niebie ziemia ziemi świat świecie dzień noc słońce oczy dusza życie śmierć łzy pieśń śpiewa dziewczyna
        chłopiec woda kwiaty wiatr pole lesie droga czas szczęście radość chwała dziś może chce idzie daj miły miła
        wielki piękna człowiek grzechy przyszedł jeden sobie tobie kiedy więc lecz ach hej oj tego czego wiecznie
        """,
    "czech": """
        a se na v je že to ne já ty můj má moje mě mi tě ti co jak když už do za od ale tak tam kde ten jsem jsi jest
        byl byla bude není nás nám náš tvůj jeho který všechno ještě jen proč přes před pro srdce láska milá milý bůh
        bože pane nebe země svět den noc slunce oči duše život smrt píseň zpívá děvče voda hory háj matka pěkná
        """,
    "dutch": """
        de en het een van ik in dat is mijn niet te die zijn op met je ge gij u mij wij ons hij zij ze er aan voor
        maar als zo zoo al nu ook dan door naar bij uit om tot wat wie waar daar hoe nog wel geen haar uw heb heeft
        hebben ben was zal wil kan moet laat komt gaan staat zien zingen hart lief liefde god heer hemel aarde wereld
        ziel leven dood nacht dag tijd licht zon ogen vreugde schoon mooi zoet goed groot klein meisje kind moeder
        vrouw altijd nooit weer meer zonder ende ick dijn sijn mijns ghy ghe heeft wilt hert herte boven ghelijck
        moecht vrolijk alleen eeuwig onze deze zullen worden geboren gegeven lijden blijven
        """,
    "russian": """
        и в не я на ты с что как мой моя мне меня тебя тебе он она мы вы а но о по за к из от у до все всё так то же
        ли бы ни нет да уж где когда там здесь его её их нас нам твой твоя мои был была будет есть только ещё опять
        для без над под это этот сердце любовь люблю душа душе бог боже господи помилуй слава святый небо земля
        свет ночь день солнце звезды очи глаза жизнь смерть слезы песня песни сон друг милый милая тихо весна ветер
        море поле лес счастье печаль тоска радость время снова всегда никогда зачем хочу может знаю моей твоей
        своей собой тобой ах ой вот чем лишь нежный темный белый далеко прости сказал человек ныне веков
        """,
    "scandinavian": """
        og och i jeg jag det den en er är på til till som du min mit mitt din de at att med af av for för har ikke
        inte så han hun hon vi mig dig sig var skal ska kan vil men om fra från når när hvor over mod alle hjerte
        hjärta kjærlighed kärlek gud himmel jord verden nat natt dag sol skog skov blomster sang sång lille øjne aldrig
        """,
    "hungarian": """
        a az és nem hogy is egy én te meg de van volt csak már még ha mint el ki be mert vagy nincs nekem engem
        szív szívem szerelem szép édes isten uram ég föld világ éjjel nap virág rózsám lány kis nagy minden magyar
        """,
    "finnish": """
        ja on ei se että minä sinä hän me kun niin kuin mutta oli olen nyt vain jo minun sinun sydän rakkaus jumala
        herra taivas maa maailma yö päivä aurinko laulu kaunis kulta kaikki siellä täällä metsä kanssa aina
        """,
}
"""Each language's words, the more frequent first."""

THEMES = {
    "sacred": {
        "latin": """
            deus deum dei deo domin christ iesu maria virg sanct spirit alleluia amen angel pecca miser benedi glori
            kyrie eleison agnus salvat redem cruc caeli coeli celi ecclesi israel ierusal saecul secul ora laud
            """,
        "italian": "iddio gesu cristo maria vergin santo santa spirito pecca croce alleluia salvator redent laud",
        "french": "dieu seigneur jesus christ marie vierge saint peche eternel sauveur priere noel croix louange",
        "german": """
            gott herr jesu christ heilig heiland sünd gnad kreuz ewigkeit halleluja alleluja amen erlös erbarm lobe
            lobt zion selig kyrie
            """,
        "english": "god lord jesus christ holy saviour savior praise hallelu allelu amen sinner glory redeem mercy",
        "spanish": "dios jesus cristo virgen maria santo santa pecad gloria belen aleluya",
        "portuguese": "deus jesus cristo virgem maria santo santa pecad gloria aleluia",
        "polish": "bóg boga boże bogu jezu chryst maryj święt grzech zbaw alleluja amen chwał krzyż anioł",
        "czech": "bůh bože ježíš krist svat hřích hospodin aleluja",
        "dutch": "god heer jezus jesus christ heilig zonde genade halleluja",
        "russian": "бог боже господ христ иисус свят помилуй аллилу аминь богород слава",
    },
    "love": {
        "latin": "venus veneris cupid puell oscul amic",
        "italian": """
            amor amant amat bacio baci bella belle begli occhi donna madonna core cuor sospir crud desio desir ardo
            """,
        "french": "amour aime ayme amant amie baiser belle beaut coeur cueur cuer dame maistres maitres yeux desir",
        "german": "liebch liebst liebe geliebt kuss küss schatz mädchen mägd sehnsucht lippen wange buhl braut",
        "english": "love kiss darling sweetheart baby maid lady lips heart beaut girl",
        "spanish": "amor amad beso querid quiero corazon ojos morena hermos",
        "portuguese": "amor amad beij querid coração olhos saudade paixão",
        "polish": "koch miłoś dziewcz całus całuj luba luby miła oczy",
        "czech": "lásk milá milý děvč hubič",
        "dutch": "lief minne kus meisje",
        "russian": "любл любов любв мила милы поцел лобза очи",
    },
    "nature": {
        "latin": "silva flores",
        "italian": "fior augel uccel ninf pastor bosc selv prat onde aura aure vento luna stell primaver erb fiume",
        "french": "fleur rose oiseau oyseau rossign bois printemps berger lune etoile soleil vent ruisse foret jardin",
        "german": "wald wäld blum blüt rose vogel vögl nachtig frühling lenz mond stern bach wind meer baum bäum wiese",
        "english": "flower rose bird spring moon star wood tree river wind shepherd meadow summer green nymph",
        "spanish": "flor rosa luna estrell viento monte campo prado pajar",
        "portuguese": "flor rosa lua estrel vento campo",
        "polish": "kwiat ptak ptasz słowik wiosn księżyc gwiazd wiatr lesie gaj łąk",
        "czech": "květ pták jaro měsíc hvězd háj",
        "dutch": "bloem roos vogel lente maan ster woud",
        "russian": "цвет роза солов весн луна звезд ветер лес море волн",
    },
}
"""How words begin that belong to each theme, by language."""

TEXTS = {
    "kyrie": "Kyrie eleison. Christe eleison. Kyrie eleison",
    "gloria": """
        Gloria in excelsis Deo. Et in terra pax hominibus bonae voluntatis. Laudamus te, benedicimus te, adoramus te,
        glorificamus te. Gratias agimus tibi propter magnam gloriam tuam. Domine Deus, rex caelestis, Deus Pater
        omnipotens. Domine Fili unigenite, Iesu Christe. Domine Deus, agnus Dei, Filius Patris. Qui tollis peccata
        mundi, miserere nobis. Qui tollis peccata mundi, suscipe deprecationem nostram. Qui sedes ad dexteram Patris,
        miserere nobis. Quoniam tu solus sanctus, tu solus Dominus, tu solus altissimus, Iesu Christe. Cum Sancto
        Spiritu in gloria Dei Patris, amen
        """,
    "credo": """
        Credo in unum Deum. Patrem omnipotentem, factorem caeli et terrae, visibilium omnium et invisibilium. Et in
        unum Dominum Iesum Christum, Filium Dei unigenitum, et ex Patre natum ante omnia saecula. Deum de Deo, lumen
        de lumine, Deum verum de Deo vero. Genitum, non factum, consubstantialem Patri, per quem omnia facta sunt.
        Qui propter nos homines et propter nostram salutem descendit de caelis. Et incarnatus est de Spiritu Sancto
        ex Maria virgine, et homo factus est. Crucifixus etiam pro nobis sub Pontio Pilato, passus et sepultus est.
        Et resurrexit tertia die secundum scripturas, et ascendit in caelum, sedet ad dexteram Patris. Et iterum
        venturus est cum gloria iudicare vivos et mortuos, cuius regni non erit finis. Et in Spiritum Sanctum,
        Dominum et vivificantem, qui ex Patre Filioque procedit. Qui cum Patre et Filio simul adoratur et
        conglorificatur, qui locutus est per prophetas. Et unam sanctam catholicam et apostolicam ecclesiam.
        Confiteor unum baptisma in remissionem peccatorum. Et exspecto, et expecto resurrectionem mortuorum. Et vitam
        venturi saeculi, amen
        """,
    "sanctus": """
        Sanctus, sanctus, sanctus Dominus Deus Sabaoth. Pleni sunt caeli et terra gloria tua. Hosanna in excelsis.
        Benedictus qui venit in nomine Domini. Hosanna in excelsis
        """,
    "agnus": """
        Agnus Dei, qui tollis peccata mundi, miserere nobis. Agnus Dei, qui tollis peccata mundi. Dona nobis pacem
        """,
    "requiem": """
        Requiem aeternam dona eis, Domine, et lux perpetua luceat eis. Te decet hymnus, Deus, in Sion, et tibi
        reddetur votum in Ierusalem. Exaudi orationem meam, ad te omnis caro veniet. Dies irae, dies illa, solvet
        saeclum in favilla, teste David cum Sibylla. Quantus tremor est futurus, quando iudex est venturus, cuncta
        stricte discussurus. Tuba mirum spargens sonum per sepulcra regionum coget omnes ante thronum. Mors stupebit
        et natura, cum resurget creatura, iudicanti responsura. Liber scriptus proferetur, in quo totum continetur,
        unde mundus iudicetur. Iudex ergo cum sedebit, quidquid latet apparebit, nil inultum remanebit. Quid sum miser
        tunc dicturus, quem patronum rogaturus, cum vix iustus sit securus. Rex tremendae maiestatis, qui salvandos
        salvas gratis, salva me, fons pietatis. Recordare, Iesu pie, quod sum causa tuae viae, ne me perdas illa die.
        Quaerens me sedisti lassus, redemisti crucem passus, tantus labor non sit cassus. Iuste iudex ultionis, donum
        fac remissionis ante diem rationis. Ingemisco tamquam reus, culpa rubet vultus meus, supplicanti parce, Deus.
        Qui Mariam absolvisti et latronem exaudisti, mihi quoque spem dedisti. Preces meae non sunt dignae, sed tu
        bonus fac benigne, ne perenni cremer igne. Inter oves locum praesta et ab haedis me sequestra, statuens in
        parte dextra. Confutatis maledictis, flammis acribus addictis, voca me cum benedictis. Oro supplex et
        acclinis, cor contritum quasi cinis, gere curam mei finis. Lacrimosa dies illa, qua resurget ex favilla
        iudicandus homo reus. Huic ergo parce, Deus. Pie Iesu Domine, dona eis requiem sempiternam. Domine Iesu
        Christe, rex gloriae, libera animas omnium fidelium defunctorum de poenis inferni et de profundo lacu. Libera
        eas de ore leonis, ne absorbeat eas tartarus, ne cadant in obscurum, sed signifer sanctus Michael repraesentet
        eas in lucem sanctam. Quam olim Abrahae promisisti et semini eius. Hostias et preces tibi, Domine, laudis
        offerimus, tu suscipe pro animabus illis quarum hodie memoriam facimus, fac eas, Domine, de morte transire ad
        vitam. Lux aeterna luceat eis, Domine, cum sanctis tuis in aeternum, quia pius es. Libera me, Domine, de morte
        aeterna in die illa tremenda, quando caeli movendi sunt et terra, dum veneris iudicare saeculum per ignem.
        Tremens factus sum ego et timeo, dum discussio venerit atque ventura ira. In paradisum deducant te angeli, in
        tuo adventu suscipiant te martyres et perducant te in civitatem sanctam Ierusalem
        """,
    "magnificat": """
        Magnificat. Anima mea Dominum. Et exsultavit, et exultavit spiritus meus in Deo salutari meo. Quia respexit
        humilitatem ancillae suae, ecce enim ex hoc beatam me dicent omnes generationes. Quia fecit mihi magna qui
        potens est, et sanctum nomen eius. Et misericordia eius a progenie in progenies timentibus eum. Fecit
        potentiam in brachio suo, dispersit superbos mente cordis sui. Deposuit potentes de sede et exaltavit humiles.
        Esurientes implevit bonis et divites dimisit inanes. Suscepit Israel puerum suum, recordatus misericordiae
        suae. Sicut locutus est ad patres nostros, Abraham et semini eius in saecula
        """,
    "doxology": """
        Gloria Patri et Filio et Spiritui Sancto. Sicut erat in principio et nunc et semper et in saecula saeculorum,
        amen
        """,
}
"""A full stop stands wherever a movement or a section may begin."""
